! A part of a complex literal is a number or a name, never an expression.
module turning
  implicit none
contains
  pure subroutine turn(z)
    complex, intent(inout) :: z(:)
    integer, parameter :: m = -2
    integer :: i
    do i = 1, size(z)
      z(i) = z(i)*(0, m)
    end do
  end subroutine
end module
program inlined_complex_literal
  use turning
  implicit none
  complex :: z(100)
  z = (1, 2)
  call turn(z)
  print *, z(1), z(100)
end program
