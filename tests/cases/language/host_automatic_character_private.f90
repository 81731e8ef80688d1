! gfortran 12 cannot compile a clause on the host's automatic string.
subroutine outer(m, r)
  implicit none
  integer :: m, r(100000)
  character(m) :: word
  call inner
contains
  subroutine inner
    integer :: i
    do i = 1, 100000
      word = achar(65 + mod(i, 20))
      r(i) = iachar(word(1:1))
    end do
  end subroutine
end subroutine
program p
  integer :: r(100000)
  call outer(3 + command_argument_count(), r)
  print *, sum(r)
end program
