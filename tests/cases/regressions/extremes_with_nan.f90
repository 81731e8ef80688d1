! Under IF, an extreme that starts as NaN stays NaN, elements that are NaN are passed over, and a zero keeps its sign.
subroutine raise(top, x)
  implicit none
  real :: top, x
  if (x > top) top = x
end subroutine
program extremes_with_nan
  use, intrinsic :: ieee_arithmetic
  implicit none
  real :: a(64, 100), nan, top, bottom, rows(100), bins(2)
  integer :: i, j
  nan = ieee_value(1.0, ieee_quiet_nan)
  a = 1
  a(5, 50:) = nan
  top = nan
  bottom = 4
  bins = [nan, 0.0]
  ! expect: parallel
  do j = 1, 100
    do i = 1, 64
      if (a(i, j) > top) top = a(i, j)
      if (bottom > a(i, j)) bottom = a(i, j)
      if (a(i, j) > bins(mod(i, 2) + 1)) bins(mod(i, 2) + 1) = a(i, j)
    end do
  end do
  print *, ieee_is_nan(top), bottom, ieee_is_nan(bins)
  ! expect: parallel
  do j = 1, 100
    top = a(5, j)
    do i = 1, 64
      if (2*a(i, j) > top) top = 2*a(i, j)
    end do
    rows(j) = top
  end do
  print *, count(ieee_is_nan(rows))
  top = 0
  top = top + nan
  ! expect: parallel
  do j = 1, 100
    call raise(top, a(1, j))
  end do
  print *, ieee_is_nan(top)
  top = a(1, 1) - 1
  a = sign(0.0, -1.0)
  ! expect: parallel
  do j = 1, 100
    if (a(1, j) > top) top = a(1, j)
  end do
  print *, ieee_is_negative(top)
end program
