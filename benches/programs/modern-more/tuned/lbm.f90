! D2Q9 lattice Boltzmann: force-driven flow through a periodic array of cylinders.
program lbm
  use iso_fortran_env, only: real64
  implicit none
  integer, parameter :: nx = 360, ny = 180, nsteps = 180
  integer, parameter :: ex(0:8) = [0, 1, 0, -1, 0, 1, -1, -1, 1], ey(0:8) = [0, 0, 1, 0, -1, 1, 1, -1, -1]
  integer, parameter :: opposite(0:8) = [0, 3, 4, 1, 2, 7, 8, 5, 6]
  real(real64), parameter :: w(0:8) = [16, 4, 4, 4, 4, 1, 1, 1, 1]/36.0_real64
  real(real64), parameter :: omega = 1.4_real64, force = 4.0e-5_real64
  real(real64), pointer, contiguous :: f(:,:,:), fnew(:,:,:), swap(:,:,:)
  real(real64), allocatable, dimension(:,:) :: rho, ux, uy
  logical, allocatable :: solid(:,:)
  integer :: i, j, k, step
  allocate(f(nx,ny,0:8), fnew(nx,ny,0:8), solid(nx,ny))
  allocate(rho(nx,ny), ux(nx,ny), uy(nx,ny))
  do concurrent (j = 1:ny, i = 1:nx)
    solid(i,j) = (mod(i, 90) - 45)**2 + (mod(j, 60) - 30)**2 < 14**2
  end do
  do k = 0, 8
    f(:,:,k) = w(k)
  end do
  do step = 1, nsteps
    !$omp parallel do
    do j = 1, ny
      call row(j, f, fnew, solid(:,j), rho(:,j), ux(:,j), uy(:,j))
    end do
    swap => f; f => fnew; fnew => swap
  end do
  print '(3es20.10)', sum(ux, mask=.not. solid), sum(rho*(ux**2 + uy**2), mask=.not. solid), maxval(rho)
contains
  subroutine row(j, f, fnew, solid, rho, ux, uy)
    integer, intent(in) :: j
    real(real64), intent(in) :: f(nx,ny,0:8)
    real(real64), intent(inout) :: fnew(nx,ny,0:8)
    logical, intent(in) :: solid(nx)
    real(real64), intent(out) :: rho(nx), ux(nx), uy(nx)
    real(real64) :: post(0:nx+1)
    integer :: i, k
    rho = f(:,j,0) + f(:,j,1) + f(:,j,2) + f(:,j,3) + f(:,j,4) + f(:,j,5) + f(:,j,6) + f(:,j,7) + f(:,j,8)
    ux = (f(:,j,1) - f(:,j,3) + f(:,j,5) - f(:,j,6) - f(:,j,7) + f(:,j,8))/rho
    uy = (f(:,j,2) - f(:,j,4) + f(:,j,5) + f(:,j,6) - f(:,j,7) - f(:,j,8))/rho
    do k = 0, 8
      do i = 1, nx
        post(i) = (1 - omega)*f(i,j,k) + omega*equilibrium(k, rho(i), ux(i), uy(i)) + 3*w(k)*ex(k)*force
      end do
      do i = 1, nx
        if (solid(i)) post(i) = f(i,j,opposite(k))
      end do
      post(0) = post(nx); post(nx+1) = post(1)
      fnew(:,modulo(j + ey(k) - 1, ny) + 1,k) = post(1-ex(k):nx-ex(k))
    end do
  end subroutine
  elemental function equilibrium(dir, density, u, v) result(feq)
    integer, intent(in) :: dir
    real(real64), intent(in) :: density, u, v
    real(real64) :: feq, eu
    eu = ex(dir)*u + ey(dir)*v
    feq = w(dir)*density*(1 + 3*eu + 4.5_real64*eu**2 - 1.5_real64*(u**2 + v**2))
  end function
end program
