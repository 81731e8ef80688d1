! Phase separation of a binary alloy: the Cahn-Hilliard equation with variable mobility and no-flux walls.
program alloy
  implicit none
  integer, parameter :: nx = 500, ny = 460, nstep = 700
  real(8), allocatable :: c(:,:)
  real(8) :: chk
  integer :: i, j
  allocate (c(0:nx+1,0:ny+1))
  c = 0
  do j = 1, ny
    do i = 1, nx
      c(i,j) = 0.1d0*(mod(i/5 + 3*(j/6), 7) - 3) + 0.005d0*mod(i*j, 13)
    end do
  end do
  call evolve(nx, ny, nstep, 0.01d0, 0.8d0, c)
  chk = 0
  do j = 1, ny
    do i = 1, nx
      chk = chk + (1 + c(i,j))*(1 + mod(3*i + 7*j, 23))
    end do
  end do
  print '(ES20.12)', chk, sum(c(1:nx,1:ny)**2)
end program alloy

subroutine evolve(nx, ny, nstep, dt, kappa, c)
  implicit none
  integer, intent(in) :: nx, ny, nstep
  real(8), intent(in) :: dt, kappa
  real(8), intent(inout) :: c(0:nx+1,0:ny+1)
  real(8), allocatable :: mu(:,:), fx(:,:), fy(:,:), cnew(:,:)
  integer :: i, j, n
  allocate (mu(nx,ny), fx(0:nx,ny), fy(nx,0:ny), cnew(nx,ny))
  fx = 0
  fy = 0
  do n = 1, nstep
    c(0,1:ny) = c(1,1:ny)
    c(nx+1,1:ny) = c(nx,1:ny)
    c(1:nx,0) = c(1:nx,1)
    c(1:nx,ny+1) = c(1:nx,ny)
    do j = 1, ny
      do i = 1, nx
        mu(i,j) = c(i,j)**3 - c(i,j) - kappa*(c(i-1,j) + c(i+1,j) + c(i,j-1) + c(i,j+1) - 4*c(i,j))
      end do
    end do
    do j = 1, ny
      do i = 1, nx - 1
        fx(i,j) = (1 - 0.125d0*(c(i,j) + c(i+1,j))**2)*(mu(i+1,j) - mu(i,j))
      end do
    end do
    do j = 1, ny - 1
      do i = 1, nx
        fy(i,j) = (1 - 0.125d0*(c(i,j) + c(i,j+1))**2)*(mu(i,j+1) - mu(i,j))
      end do
    end do
    do j = 1, ny
      do i = 1, nx
        cnew(i,j) = c(i,j) + dt*(fx(i,j) - fx(i-1,j) + fy(i,j) - fy(i,j-1))
      end do
    end do
    c(1:nx,1:ny) = cnew
  end do
end subroutine evolve
