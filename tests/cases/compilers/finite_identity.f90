! The maximum of nothing but minus infinity is minus infinity, and likewise for a minimum.
program finite_identity
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: a(1000), top, bottom
  integer :: i
  a = ieee_value(1d0, ieee_negative_inf)
  top = a(1)
  bottom = -a(1)
  ! expect: parallel
  do i = 1, 1000
    top = max(top, a(i))
    bottom = min(bottom, -a(i))
  end do
  print *, ieee_is_finite(top), ieee_is_finite(bottom)
end program
