! Cahn-Hilliard phase separation in a square box with no-flux walls, explicit Euler.
program spinodal
  implicit none
  integer, parameter :: nx = 900, ny = 900, nstep = 480
  double precision, parameter :: dt = 0.01d0, kappa = 0.5d0, mob = 1.0d0
  double precision, save :: c(0:nx+1,0:ny+1), mu(0:nx+1,0:ny+1), cnew(nx,ny)
  double precision :: lap, bulk, mom
  integer :: i, j, it

  c = 0d0
  do j = 1, ny
    do i = 1, nx
      c(i,j) = 0.1d0 + 0.2d0*(mod(i*i + 3*i*j + 11*j, 97)/97d0 - 0.5d0)
    end do
  end do

  do it = 1, nstep
    c(0,1:ny) = c(1,1:ny);  c(nx+1,1:ny) = c(nx,1:ny)
    c(1:nx,0) = c(1:nx,1);  c(1:nx,ny+1) = c(1:nx,ny)
    ! chemical potential
    do j = 1, ny
      do i = 1, nx
        lap = c(i-1,j) + c(i+1,j) + c(i,j-1) + c(i,j+1) - 4d0*c(i,j)
        mu(i,j) = c(i,j)**3 - c(i,j) - kappa*lap
      end do
    end do
    mu(0,1:ny) = mu(1,1:ny);  mu(nx+1,1:ny) = mu(nx,1:ny)
    mu(1:nx,0) = mu(1:nx,1);  mu(1:nx,ny+1) = mu(1:nx,ny)
    ! conserved update
    do j = 1, ny
      do i = 1, nx
        lap = mu(i-1,j) + mu(i+1,j) + mu(i,j-1) + mu(i,j+1) - 4d0*mu(i,j)
        cnew(i,j) = c(i,j) + dt*mob*lap
      end do
    end do
    c(1:nx,1:ny) = cnew
  end do

  bulk = 0d0
  mom = 0d0
  do j = 1, ny
    do i = 1, nx
      bulk = bulk + 0.25d0*(c(i,j)**2 - 1d0)**2
      mom = mom + c(i,j)**2*(i + 2*j)
    end do
  end do
  write(*,'(3es22.13)') bulk, mom, maxval(c(1:nx,1:ny))
end program spinodal
