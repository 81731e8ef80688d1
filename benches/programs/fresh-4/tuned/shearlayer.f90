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
    ! Rows are stored velocity by velocity with ghost nodes; streaming is fused with the
    ! next collision; nb steps are skewed, trapezoids first and then the wedges.
    integer, parameter :: nb = 10, np = 2
    real(8), allocatable :: g(:,:,:,:)
    integer :: n0, m, p, lo, hi, js, s, i, j, k
    allocate (g(-1:nx,0:8,0:ny-1,0:1))
    !$omp parallel private(m, lo, hi, j)
    !$omp do
    do j = 0, ny - 1
      do k = 0, 8
        do i = -1, nx
          g(i,k,j,0) = f(k,modulo(i+cx(k),nx),modulo(j+cy(k),ny))
        end do
      end do
    end do
    do n0 = 0, nstep - 1, nb
      m = min(nb, nstep - n0)
      !$omp do
      do p = 1, np
        lo = (p - 1)*ny/np
        hi = p*ny/np - 1
        do js = lo, hi
          do s = 0, min(m - 1, (js - lo)/2)
            call row(js - s, g(:,:,:,mod(n0+s,2)), g(:,:,js-s,mod(n0+s+1,2)))
          end do
        end do
      end do
      !$omp do
      do p = 1, np
        do s = 1, m - 1
          do js = p*ny/np - s, p*ny/np + s - 1
            j = modulo(js, ny)
            call row(j, g(:,:,:,mod(n0+s,2)), g(:,:,j,mod(n0+s+1,2)))
          end do
        end do
      end do
    end do
    !$omp do
    do j = 0, ny - 1
      do k = 0, 8
        f(k,:,j) = g(-cx(k):nx-1-cx(k),k,modulo(j-cy(k),ny),mod(nstep,2))
      end do
    end do
    !$omp end parallel
  end subroutine evolve

  subroutine row(j, a, b)
    integer, intent(in) :: j
    real(8), intent(in) :: a(-1:nx,0:8,0:ny-1)
    real(8), intent(out) :: b(-1:nx,0:8)
    real(8) :: f0, f1, f2, f3, f4, f5, f6, f7, f8, rho, ux, uy, base, r, cu, ev
    integer :: i, jm, jp
    jm = modulo(j - 1, ny)
    jp = modulo(j + 1, ny)
    !$omp simd private(f0, f1, f2, f3, f4, f5, f6, f7, f8, rho, ux, uy, base, r, cu, ev)
    do i = 0, nx - 1
      f0 = a(i,0,j)
      f1 = a(i-1,1,j)
      f2 = a(i,2,jm)
      f3 = a(i+1,3,j)
      f4 = a(i,4,jp)
      f5 = a(i-1,5,jm)
      f6 = a(i+1,6,jm)
      f7 = a(i+1,7,jp)
      f8 = a(i-1,8,jp)
      rho = (f0 + f1 + f2) + (f3 + f4 + f5) + (f6 + f7 + f8)
      r = 1/rho
      ux = ((f1 - f3) + (f5 - f7) - (f6 - f8))*r
      uy = ((f2 - f4) + (f5 - f7) + (f6 - f8))*r
      base = 1 - 1.5d0*(ux**2 + uy**2)
      b(i,0) = (1 - omega)*f0 + omega*w(0)*rho*base
      r = omega*w(1)*rho
      ev = base + 4.5d0*ux**2
      b(i,1) = (1 - omega)*f1 + r*(ev + 3*ux)
      b(i,3) = (1 - omega)*f3 + r*(ev - 3*ux)
      ev = base + 4.5d0*uy**2
      b(i,2) = (1 - omega)*f2 + r*(ev + 3*uy)
      b(i,4) = (1 - omega)*f4 + r*(ev - 3*uy)
      r = omega*w(5)*rho
      cu = ux + uy
      ev = base + 4.5d0*cu**2
      b(i,5) = (1 - omega)*f5 + r*(ev + 3*cu)
      b(i,7) = (1 - omega)*f7 + r*(ev - 3*cu)
      cu = uy - ux
      ev = base + 4.5d0*cu**2
      b(i,6) = (1 - omega)*f6 + r*(ev + 3*cu)
      b(i,8) = (1 - omega)*f8 + r*(ev - 3*cu)
    end do
    b(-1,:) = b(nx-1,:)
    b(nx,:) = b(0,:)
  end subroutine row
end program shearlayer
