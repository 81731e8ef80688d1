! An argument is evaluated even if the callee does not use it.
module work
  integer :: w(8)
contains
  subroutine fill(j, level)
    integer :: j, level, k
    do k = 1, 8
      w(k) = mod(j*k, 13)
    end do
  end subroutine
  integer function tally(count)
    integer :: count
    count = count + 1
    tally = 0
  end function
end module
program p
  use work
  implicit none
  integer :: j, calls, r(2000)
  calls = 0
  do j = 1, 2000
    call fill(j, tally(calls))
    r(j) = sum(w)
  end do
  print *, sum(r), w(1), calls
end program
