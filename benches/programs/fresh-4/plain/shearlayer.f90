! Decay of a double shear layer in a periodic box by the lattice Boltzmann method,
! with nine velocities at each node and a single relaxation time.
program shearlayer
  implicit none
  integer, parameter :: nx = 250, ny = 210, nstep = 640
  integer, parameter :: cx(0:8) = [0, 1, 0, -1, 0, 1, -1, -1, 1]
  integer, parameter :: cy(0:8) = [0, 0, 1, 0, -1, 1, 1, -1, -1]
  real(8), parameter :: w(0:8) = [16, 4, 4, 4, 4, 1, 1, 1, 1]/36d0
  real(8), parameter :: omega = 1.7d0, pi = 3.141592653589793d0
  real(8), allocatable :: f(:,:,:)
  real(8) :: rho, ux, uy, energy, chk
  integer :: i, j, k
  allocate (f(0:8,0:nx-1,0:ny-1))
  do j = 0, ny - 1
    do i = 0, nx - 1
      ux = 0.06d0*tanh(30*(0.25d0 - abs(real(j, 8)/ny - 0.5d0)))
      uy = 0.005d0*sin(2*pi*i/nx)
      do k = 0, 8
        f(k,i,j) = equilibrium(k, 1d0, ux, uy)
      end do
    end do
  end do
  call evolve(f)
  energy = 0
  chk = 0
  do j = 0, ny - 1
    do i = 0, nx - 1
      rho = sum(f(:,i,j))
      ux = sum(cx*f(:,i,j))/rho
      uy = sum(cy*f(:,i,j))/rho
      energy = energy + 0.5d0*rho*(ux**2 + uy**2)
      chk = chk + uy**2*(1 + mod(i + 3*j, 11))
    end do
  end do
  print '(ES20.12)', energy, chk
contains
  pure real(8) function equilibrium(k, rho, ux, uy)
    integer, intent(in) :: k
    real(8), intent(in) :: rho, ux, uy
    real(8) :: cu
    cu = cx(k)*ux + cy(k)*uy
    equilibrium = w(k)*rho*(1 + 3*cu + 4.5d0*cu**2 - 1.5d0*(ux**2 + uy**2))
  end function equilibrium

  subroutine evolve(f)
    real(8), intent(inout) :: f(0:8,0:nx-1,0:ny-1)
    real(8), allocatable :: post(:,:,:)
    real(8) :: rho, ux, uy
    integer :: n, i, j, k
    allocate (post(0:8,0:nx-1,0:ny-1))
    do n = 1, nstep
      do j = 0, ny - 1
        do i = 0, nx - 1
          rho = 0
          ux = 0
          uy = 0
          do k = 0, 8
            rho = rho + f(k,i,j)
            ux = ux + cx(k)*f(k,i,j)
            uy = uy + cy(k)*f(k,i,j)
          end do
          ux = ux/rho
          uy = uy/rho
          do k = 0, 8
            post(k,i,j) = f(k,i,j) + omega*(equilibrium(k, rho, ux, uy) - f(k,i,j))
          end do
        end do
      end do
      do j = 0, ny - 1
        do i = 0, nx - 1
          do k = 0, 8
            f(k,i,j) = post(k,modulo(i-cx(k),nx),modulo(j-cy(k),ny))
          end do
        end do
      end do
    end do
  end subroutine evolve
end program shearlayer
