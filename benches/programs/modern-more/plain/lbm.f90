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
  real(real64), allocatable, dimension(:,:) :: rho, ux, uy, post
  logical, allocatable :: solid(:,:)
  integer :: i, j, k, step
  allocate(f(nx,ny,0:8), fnew(nx,ny,0:8), solid(nx,ny))
  allocate(rho(nx,ny), ux(nx,ny), uy(nx,ny), post(nx,ny))
  do concurrent (j = 1:ny, i = 1:nx)
    solid(i,j) = (mod(i, 90) - 45)**2 + (mod(j, 60) - 30)**2 < 14**2
  end do
  do k = 0, 8
    f(:,:,k) = w(k)
  end do
  do step = 1, nsteps
    rho = sum(f, dim=3)
    ux = (f(:,:,1) - f(:,:,3) + f(:,:,5) - f(:,:,6) - f(:,:,7) + f(:,:,8))/rho
    uy = (f(:,:,2) - f(:,:,4) + f(:,:,5) + f(:,:,6) - f(:,:,7) - f(:,:,8))/rho
    do k = 0, 8
      where (solid)
        post = f(:,:,opposite(k))
      elsewhere
        post = (1 - omega)*f(:,:,k) + omega*equilibrium(k, rho, ux, uy) + 3*w(k)*ex(k)*force
      end where
      fnew(:,:,k) = cshift(cshift(post, -ex(k), dim=1), -ey(k), dim=2)
    end do
    swap => f; f => fnew; fnew => swap
  end do
  print '(3es20.10)', sum(ux, mask=.not. solid), sum(rho*(ux**2 + uy**2), mask=.not. solid), maxval(rho)
contains
  elemental function equilibrium(dir, density, u, v) result(feq)
    integer, intent(in) :: dir
    real(real64), intent(in) :: density, u, v
    real(real64) :: feq, eu
    eu = ex(dir)*u + ey(dir)*v
    feq = w(dir)*density*(1 + 3*eu + 4.5_real64*eu**2 - 1.5_real64*(u**2 + v**2))
  end function
end program
