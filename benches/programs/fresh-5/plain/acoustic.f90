! Sound from a pulse in a layered 3-D medium: fourth-order differences in space, leapfrog in time.
module waves
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: w0 = -7.5_dp, w1 = 4/3.0_dp, w2 = -1/12.0_dp
contains
  ! Overwrites the older time level with the next one.
  subroutine leap(c2, p, old)
    real(dp), intent(in) :: c2(:,:,:), p(:,:,:)
    real(dp), intent(inout) :: old(:,:,:)
    real(dp) :: lap
    integer :: i, j, k
    do k = 3, size(p, 3) - 2
      do j = 3, size(p, 2) - 2
        do i = 3, size(p, 1) - 2
          lap = w0*p(i,j,k) &
              + w1*(p(i-1,j,k) + p(i+1,j,k) + p(i,j-1,k) + p(i,j+1,k) + p(i,j,k-1) + p(i,j,k+1)) &
              + w2*(p(i-2,j,k) + p(i+2,j,k) + p(i,j-2,k) + p(i,j+2,k) + p(i,j,k-2) + p(i,j,k+2))
          old(i,j,k) = 2*p(i,j,k) - old(i,j,k) + c2(i,j,k)*lap
        end do
      end do
    end do
  end subroutine leap

  subroutine propagate(npair, c2, p, q)
    integer, intent(in) :: npair
    real(dp), intent(in) :: c2(:,:,:)
    real(dp), intent(inout) :: p(:,:,:), q(:,:,:)
    integer :: n
    do n = 1, npair
      call leap(c2, p, q)
      call leap(c2, q, p)
    end do
  end subroutine propagate
end module waves

program pulse
  use waves
  implicit none
  integer, parameter :: nx = 116, ny = 100, nz = 108, npair = 78
  real(dp), allocatable :: c2(:,:,:), p(:,:,:), q(:,:,:)
  integer :: i, j, k
  allocate (c2(nx,ny,nz), p(nx,ny,nz), q(nx,ny,nz))
  do k = 1, nz
    do j = 1, ny
      do i = 1, nx
        c2(i,j,k) = 0.08_dp + 0.02_dp*mod((k + i/8)/15, 5)
        p(i,j,k) = 1/(1 + ((i - 50)**2 + (j - 45)**2 + (k - 40)**2)/30.0_dp)**2
      end do
    end do
  end do
  q = p
  call propagate(npair, c2, p, q)
  print '(ES20.12)', sum(p**2), sum(c2*q**2)
end program pulse
