! A large local array of a derived type is saved.
subroutine work(total)
  implicit none
  type pt
    real(8) :: x, y, z
  end type
  integer, parameter :: n = 1000000
  type(pt) :: q(n)
  real(8) :: total
  integer :: i
  do i = 1, n
    q(i)%x = i
    q(i)%y = 2*i
    q(i)%z = 1
  end do
  total = sum(q%x) + sum(q%y)
end subroutine
program p
  real(8) :: total
  call work(total)
  print *, total
end program
