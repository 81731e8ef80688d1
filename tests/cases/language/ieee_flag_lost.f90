! An IEEE flag that the loop raises is seen after it.
program p
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 200000
  real :: a(n), b(n)
  logical :: raised
  integer :: i
  b = 1
  b(n) = 0
  call ieee_set_flag(ieee_divide_by_zero, .false.)
  do i = 1, n
    a(i) = 1/b(i)
  end do
  call ieee_get_flag(ieee_divide_by_zero, raised)
  print *, raised, a(1)
end program
