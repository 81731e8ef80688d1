! Early spinodal decomposition of a binary alloy in a box with no-flux walls (explicit Cahn-Hilliard).
! Tuned: the sweeps fused plane by plane with a ring of three potential planes, no copy-back, slabs on threads.
module phase_field
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  type alloy
    real(dp) :: kappa, mobility, barrier
  end type alloy
contains
  elemental function dfdc(c, w)
    real(dp), intent(in) :: c, w
    real(dp) :: dfdc
    dfdc = 2*w*c*(1 - c)*(1 - 2*c)
  end function dfdc

  subroutine advance(nx, ny, nz, k1, k2, mat, dt, c, cnew)
    integer, value :: nx, ny, nz, k1, k2
    type(alloy), value :: mat
    real(dp), value :: dt
    real(dp), intent(in) :: c(0:nx+1,0:ny+1,0:nz+1)
    real(dp), intent(inout) :: cnew(0:nx+1,0:ny+1,0:nz+1)
    real(dp) :: mu(0:nx+1,0:ny+1,0:2)
    integer :: i, j, k, kk, lo, mid, hi
    do kk = k1 - 1, k2 + 1
      k = max(1, min(nz, kk))
      hi = mod(kk, 3); mid = mod(kk + 2, 3); lo = mod(kk + 1, 3)
      do j = 1, ny
        !$omp simd
        do i = 1, nx
          mu(i,j,hi) = dfdc(c(i,j,k), mat%barrier) - mat%kappa*(c(i-1,j,k) + c(i+1,j,k) &
                     + c(i,j-1,k) + c(i,j+1,k) + c(i,j,k-1) + c(i,j,k+1) - 6*c(i,j,k))
        end do
        mu(0,j,hi) = mu(1,j,hi)
        mu(nx+1,j,hi) = mu(nx,j,hi)
      end do
      mu(:,0,hi) = mu(:,1,hi)
      mu(:,ny+1,hi) = mu(:,ny,hi)
      k = kk - 1
      if (k < k1) cycle
      do j = 1, ny
        !$omp simd
        do i = 1, nx
          cnew(i,j,k) = c(i,j,k) + dt*mat%mobility*(mu(i-1,j,mid) + mu(i+1,j,mid) &
                      + mu(i,j-1,mid) + mu(i,j+1,mid) + mu(i,j,lo) + mu(i,j,hi) - 6*mu(i,j,mid))
        end do
        cnew(0,j,k) = cnew(1,j,k)
        cnew(nx+1,j,k) = cnew(nx,j,k)
      end do
      cnew(:,0,k) = cnew(:,1,k)
      cnew(:,ny+1,k) = cnew(:,ny,k)
      if (k == 1) cnew(:,:,0) = cnew(:,:,1)
      if (k == nz) cnew(:,:,nz+1) = cnew(:,:,nz)
    end do
  end subroutine advance
end module phase_field

program spinodal
  use phase_field
  implicit none
  integer, parameter :: nx = 140, ny = 110, nz = 100, nstep = 220
  real(dp), parameter :: dt = 0.008_dp
  type(alloy) :: mat
  real(dp), allocatable :: c(:,:,:), cnew(:,:,:), swap(:,:,:)
  integer :: i, j, k, step
  mat = alloy(kappa=0.6_dp, mobility=1.1_dp, barrier=1.5_dp)
  allocate (c(0:nx+1,0:ny+1,0:nz+1), cnew(0:nx+1,0:ny+1,0:nz+1))
  c = 0
  do k = 1, nz
    do j = 1, ny
      do i = 1, nx
        c(i,j,k) = 0.42_dp + 0.001_dp*mod(i*j + 7*j*k + 3*k*i + i*i, 127)
      end do
    end do
  end do
  c(0,:,:) = c(1,:,:); c(nx+1,:,:) = c(nx,:,:)
  c(:,0,:) = c(:,1,:); c(:,ny+1,:) = c(:,ny,:)
  c(:,:,0) = c(:,:,1); c(:,:,nz+1) = c(:,:,nz)
  do step = 1, nstep
    !$omp parallel do
    do k = 0, 1
      call advance(nx, ny, nz, k*nz/2 + 1, (k + 1)*nz/2, mat, dt, c, cnew)
    end do
    call move_alloc(c, swap)
    call move_alloc(cnew, c)
    call move_alloc(swap, cnew)
  end do
  print '(ES20.12)', sum((c(1:nx,1:ny,1:nz) - 0.48_dp)**2), maxval(c(1:nx,1:ny,1:nz)), &
    sum((c(2:nx,1:ny,1:nz) - c(1:nx-1,1:ny,1:nz))**2)
end program spinodal
