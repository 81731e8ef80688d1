module grid
  implicit none
contains
  subroutine diffuse(smoke, spare)
    real(8), intent(inout) :: smoke(:,:), spare(:,:)
    integer :: i, j, n
    n = size(smoke, 1)
    spare = smoke
    do j = 2, n - 1
      do i = 2, n - 1
        smoke(i,j) = (spare(i-1,j) + spare(i+1,j) + spare(i,j-1) + spare(i,j+1) + spare(i,j)) / 5 &
                     * exp(-1d-4 * (j + spare(i,j)))
      end do
    end do
  end subroutine
end module
