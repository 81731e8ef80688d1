! gfortran 12 gets a clause on the host's assumed-shape array wrong.
module m
contains
subroutine outer(w, r)
  implicit none
  integer :: w(:), r(100000)
  call inner
contains
  subroutine inner
    integer :: i, k
    do i = 1, 100000
      w = i
      r(i) = w(1)/1000
      do k = 1, merge(3000000, 0, i == 1)
        r(i) = mod(r(i) + k, 1000)
      end do
    end do
  end subroutine
end subroutine
end module
program p
  use m
  integer :: r(100000), w(10)
  call outer(w, r)
  print *, sum(r), w(1)
end program
