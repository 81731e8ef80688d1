module particles
  implicit none
contains
  subroutine release(height, order)
    real(8), intent(out) :: height(:)
    integer, intent(out) :: order(:)
    integer :: k
    do k = 1, size(order)
      height(k) = real(k, 8) / size(order)
      order(k) = mod(7 * k, size(order)) + 1
    end do
  end subroutine

  subroutine drift(height, order, heat)
    real(8), intent(inout) :: height(:)
    integer, intent(in) :: order(:)
    real(8), intent(in) :: heat
    integer :: k, p
    do k = 1, size(order)
      p = order(k)
      height(p) = height(p) + 1d-3 * heat * exp(-height(p)) * cos(1d-4 * k)**2 / (1 + height(p)**1.5d0)
    end do
  end subroutine
end module
