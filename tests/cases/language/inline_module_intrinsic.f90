! Only the callee has the module that gives it an intrinsic.
module work
  implicit none
  real, target :: w(8)
contains
  subroutine fill(x)
    use ieee_arithmetic
    real, intent(in) :: x
    integer :: j
    do j = 1, 8
      w(j) = merge(0.0, x + j, ieee_is_nan(x))
    end do
  end subroutine
end module
program inline_module_intrinsic
  use work
  implicit none
  real :: a(40)
  integer :: i
  do i = 1, 40
    call fill(real(i))
    a(i) = sum(w)
  end do
  w = 0
  print *, sum(a)
end program
