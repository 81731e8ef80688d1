! Loops stay on one thread where a rounding mode may have been set before them, in any unit.
subroutine thirds(a)
  implicit none
  real :: a(1000)
  integer :: i
  ! expect: serial
  do i = 1, 1000
    a(i) = a(i)/3
  end do
end subroutine
program ieee_mode_set_earlier
  use, intrinsic :: ieee_arithmetic
  implicit none
  real :: a(1000)
  integer :: i
  ! expect: parallel
  do i = 1, 1000
    a(i) = i
  end do
  call ieee_set_rounding_mode(ieee_down)
  call thirds(a)
  call ieee_set_rounding_mode(ieee_nearest)
  print *, sum(mod(transfer(a, [0]), 1000))
end program
