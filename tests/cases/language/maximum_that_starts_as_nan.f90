! A maximum that starts as NaN stays NaN.
program p
  use ieee_arithmetic
  implicit none
  real :: a(200000), top
  integer :: i
  a = 1
  top = ieee_value(1.0, ieee_quiet_nan)
  do i = 1, 200000
    if (a(i) > top) top = a(i)
  end do
  print *, top
end program
