! The kind of a literal has no number that telaio knows, so the procedure cannot be written out in its caller.
module tenths
  implicit none
  integer, parameter :: wide = kind(transfer(1_8, 1d0))
contains
  pure subroutine add_tenth(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n)
    integer :: i
    do i = 1, n
      a(i) = 2*a(i) + 0.1_wide
    end do
  end subroutine
end module
program literal_of_unknown_kind
  use tenths, only: add_tenth
  implicit none
  integer, parameter :: wide = 4
  real(8) :: a(1000)
  a = 1
  call add_tenth(a, 1000)
  print *, a(1) == 2.1d0, wide
end program
