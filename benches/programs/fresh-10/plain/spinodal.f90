! Early spinodal decomposition of a binary alloy in a box with no-flux walls (explicit Cahn-Hilliard).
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

  subroutine walls(f)
    real(dp), intent(inout) :: f(0:,0:,0:)
    integer :: nx, ny, nz
    nx = ubound(f, 1) - 1; ny = ubound(f, 2) - 1; nz = ubound(f, 3) - 1
    f(0,:,:) = f(1,:,:)
    f(nx+1,:,:) = f(nx,:,:)
    f(:,0,:) = f(:,1,:)
    f(:,ny+1,:) = f(:,ny,:)
    f(:,:,0) = f(:,:,1)
    f(:,:,nz+1) = f(:,:,nz)
  end subroutine walls

  subroutine laplacian(f, lap)
    real(dp), intent(in) :: f(0:,0:,0:)
    real(dp), intent(out) :: lap(:,:,:)
    integer :: i, j, k
    do k = 1, size(lap, 3)
      do j = 1, size(lap, 2)
        do i = 1, size(lap, 1)
          lap(i,j,k) = f(i-1,j,k) + f(i+1,j,k) + f(i,j-1,k) + f(i,j+1,k) &
                     + f(i,j,k-1) + f(i,j,k+1) - 6*f(i,j,k)
        end do
      end do
    end do
  end subroutine laplacian
end module phase_field

program spinodal
  use phase_field
  implicit none
  integer, parameter :: nx = 140, ny = 110, nz = 100, nstep = 220
  real(dp), parameter :: dt = 0.008_dp
  type(alloy) :: mat
  real(dp), allocatable :: c(:,:,:), mu(:,:,:), lap(:,:,:)
  integer :: i, j, k, step
  mat = alloy(kappa=0.6_dp, mobility=1.1_dp, barrier=1.5_dp)
  allocate (c(0:nx+1,0:ny+1,0:nz+1), mu(0:nx+1,0:ny+1,0:nz+1), lap(nx,ny,nz))
  c = 0
  mu = 0
  do k = 1, nz
    do j = 1, ny
      do i = 1, nx
        c(i,j,k) = 0.42_dp + 0.001_dp*mod(i*j + 7*j*k + 3*k*i + i*i, 127)
      end do
    end do
  end do
  do step = 1, nstep
    call walls(c)
    call laplacian(c, lap)
    mu(1:nx,1:ny,1:nz) = dfdc(c(1:nx,1:ny,1:nz), mat%barrier) - mat%kappa*lap
    call walls(mu)
    call laplacian(mu, lap)
    c(1:nx,1:ny,1:nz) = c(1:nx,1:ny,1:nz) + dt*mat%mobility*lap
  end do
  print '(ES20.12)', sum((c(1:nx,1:ny,1:nz) - 0.48_dp)**2), maxval(c(1:nx,1:ny,1:nz)), &
    sum((c(2:nx,1:ny,1:nz) - c(1:nx-1,1:ny,1:nz))**2)
end program spinodal
