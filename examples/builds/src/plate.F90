! A square plate with a hot edge. The build gives CELLS.
module plate
  implicit none
  include 'conduction.inc'
  integer, parameter :: n = CELLS
contains
  subroutine conduct(old, new)
    real, intent(in) :: old(0:n+1, 0:n+1)
    real, intent(inout) :: new(0:n+1, 0:n+1)
    integer :: i, j
    do j = 1, n
      do i = 1, n
        new(i, j) = old(i, j) + rate*(old(i-1, j) + old(i+1, j) + old(i, j-1) + old(i, j+1) - 4*old(i, j))
      end do
    end do
  end subroutine
end module
