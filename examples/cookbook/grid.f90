! A rod of n cells, and one step of heat flow along it.
module grid
  implicit none
  integer, parameter :: n = 40
  real :: spacing = 1.0/n   ! between two cells
contains
  subroutine advance(u, steps)
    real, intent(inout) :: u(n)
    integer, intent(in) :: steps
    integer :: step
    do step = 1, steps
      call sweep(u)
    end do
  end subroutine advance

  subroutine sweep(u)
    real, intent(inout) :: u(n)
    real :: old(n)
    integer :: i
    old = u
    do i = 2, n - 1
      u(i) = relaxed(old(i-1), old(i), old(i+1))
    end do
  end subroutine sweep

  real function relaxed(left, middle, right)
    real, intent(in) :: left, middle, right
    relaxed = middle + 0.25*(left - 2*middle + right)
  end function relaxed
end module grid
