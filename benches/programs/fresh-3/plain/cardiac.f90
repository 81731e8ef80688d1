! Spread of electrical excitation through a sheet of heart muscle with uneven
! conductivity: the Aliev-Panfilov model, explicit finite volumes.
module tissue
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: dt = 0.02_dp, gain = 8, thr = 0.15_dp
  real(dp), parameter :: eps0 = 0.002_dp, mu1 = 0.2_dp, mu2 = 0.3_dp
  integer :: nx, ny
  real(dp), allocatable :: u(:,:), v(:,:), unew(:,:), vnew(:,:)
  real(dp), allocatable :: cond(:,:), fx(:,:), fy(:,:)
contains
  subroutine setup(mx, my)
    integer, intent(in) :: mx, my
    integer :: i, j
    nx = mx
    ny = my
    allocate (u(nx,ny), v(nx,ny), unew(nx,ny), vnew(nx,ny))
    allocate (cond(nx,ny), fx(nx+1,ny), fy(nx,ny+1))
    do j = 1, ny
      do i = 1, nx
        cond(i,j) = 2 + 0.4_dp*mod(i/19 + 2*(j/27), 7)
        u(i,j) = 0.01_dp
        if (mod(i, 140) < 16 .and. mod(j, 110) < 20) u(i,j) = 0.9_dp
        v(i,j) = 0.01_dp*(1 + mod(i/50 + j/40, 5))
      end do
    end do
  end subroutine setup

  subroutine fluxes()
    integer :: i, j
    do j = 1, ny
      fx(1,j) = 0
      do i = 2, nx
        fx(i,j) = 0.5_dp*(cond(i-1,j) + cond(i,j))*(u(i,j) - u(i-1,j))
      end do
      fx(nx+1,j) = 0
    end do
    fy(:,1) = 0
    do j = 2, ny
      do i = 1, nx
        fy(i,j) = 0.5_dp*(cond(i,j-1) + cond(i,j))*(u(i,j) - u(i,j-1))
      end do
    end do
    fy(:,ny+1) = 0
  end subroutine fluxes

  subroutine advance(nstep)
    integer, intent(in) :: nstep
    real(dp) :: ion, rate
    integer :: i, j, n
    do n = 1, nstep
      call fluxes()
      do j = 1, ny
        do i = 1, nx
          ion = gain*u(i,j)*(u(i,j) - thr)*(u(i,j) - 1) + u(i,j)*v(i,j)
          unew(i,j) = u(i,j) + dt*(fx(i+1,j) - fx(i,j) + fy(i,j+1) - fy(i,j) - ion)
        end do
      end do
      do j = 1, ny
        do i = 1, nx
          rate = eps0 + mu1*v(i,j)/(u(i,j) + mu2)
          vnew(i,j) = v(i,j) - dt*rate*(v(i,j) + gain*u(i,j)*(u(i,j) - thr - 1))
        end do
      end do
      u = unew
      v = vnew
    end do
  end subroutine advance
end module tissue

program cardiac
  use tissue
  implicit none
  real(dp) :: chk
  integer :: i, j
  call setup(610, 540)
  call advance(620)
  chk = 0
  do j = 1, ny
    do i = 1, nx
      chk = chk + u(i,j)**2*(1 + mod(7*i + 3*j, 13))
    end do
  end do
  print '(ES20.12)', chk, sum(v), maxval(u)
end program cardiac
