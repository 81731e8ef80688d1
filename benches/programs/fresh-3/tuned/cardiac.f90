! Spread of electrical excitation through a sheet of heart muscle with uneven
! conductivity: the Aliev-Panfilov model, explicit finite volumes.
module tissue
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: dt = 0.02_dp, gain = 8, thr = 0.15_dp
  real(dp), parameter :: eps0 = 0.002_dp, mu1 = 0.2_dp, mu2 = 0.3_dp
  integer :: nx, ny
  real(dp), allocatable :: u(:,:), v(:,:), unew(:,:), cond(:,:)
contains
  subroutine setup(mx, my)
    integer, intent(in) :: mx, my
    integer :: i, j
    nx = mx
    ny = my
    allocate (u(nx,ny), v(nx,ny), unew(nx,ny), cond(nx,ny))
    do j = 1, ny
      do i = 1, nx
        cond(i,j) = 2 + 0.4_dp*mod(i/19 + 2*(j/27), 7)
        u(i,j) = 0.01_dp
        if (mod(i, 140) < 16 .and. mod(j, 110) < 20) u(i,j) = 0.9_dp
        v(i,j) = 0.01_dp*(1 + mod(i/50 + j/40, 5))
      end do
    end do
  end subroutine setup

  ! All the sweeps fused for one column; at a wall the neighbour is the cell itself.
  subroutine column(nx, ny, j, a, b, v, cond)
    integer, value :: nx, ny, j
    real(dp), intent(in) :: a(nx,ny), cond(nx,ny)
    real(dp), intent(inout) :: b(nx,ny), v(nx,ny)
    real(dp) :: x, y, c, div
    integer :: i, jm, jp, im, ip
    jm = max(j - 1, 1)
    jp = min(j + 1, ny)
    !$omp simd private(x, y, c, div)
    do i = 2, nx - 1
      x = a(i,j)
      y = v(i,j)
      c = cond(i,j)
      div = (c + cond(i+1,j))*(a(i+1,j) - x) + (c + cond(i-1,j))*(a(i-1,j) - x) &
          + (c + cond(i,jp))*(a(i,jp) - x) + (c + cond(i,jm))*(a(i,jm) - x)
      b(i,j) = x + dt*(0.5_dp*div - (gain*x*(x - thr)*(x - 1) + x*y))
      v(i,j) = y - dt*(eps0 + mu1*y/(x + mu2))*(y + gain*x*(x - thr - 1))
    end do
    do i = 1, nx, nx - 1
      im = max(i - 1, 1)
      ip = min(i + 1, nx)
      x = a(i,j)
      y = v(i,j)
      c = cond(i,j)
      div = (c + cond(ip,j))*(a(ip,j) - x) + (c + cond(im,j))*(a(im,j) - x) &
          + (c + cond(i,jp))*(a(i,jp) - x) + (c + cond(i,jm))*(a(i,jm) - x)
      b(i,j) = x + dt*(0.5_dp*div - (gain*x*(x - thr)*(x - 1) + x*y))
      v(i,j) = y - dt*(eps0 + mu1*y/(x + mu2))*(y + gain*x*(x - thr - 1))
    end do
  end subroutine column

  subroutine step(n, j)
    integer, intent(in) :: n, j
    if (mod(n, 2) == 0) then
      call column(nx, ny, j, u, unew, v, cond)
    else
      call column(nx, ny, j, unew, u, v, cond)
    end if
  end subroutine step

  ! Time skewing: a trapezoid of nb steps for each band, then the wedges between them.
  subroutine advance(nstep)
    !$ use omp_lib
    integer, intent(in) :: nstep
    integer, parameter :: nb = 12
    integer :: np, p, n0, m, lo, hi, js, j, s
    np = 1
    !$ np = max(1, min(omp_get_max_threads(), ny/(2*nb)))
    !$omp parallel private(m, lo, hi, j)
    do n0 = 0, nstep - 1, nb
      m = min(nb, nstep - n0)
      !$omp do
      do p = 1, np
        lo = (p - 1)*ny/np + 1
        hi = p*ny/np
        do js = lo, hi + m - 1
          do s = 0, m - 1
            j = js - s
            if (j >= lo + merge(s, 0, p > 1) .and. j <= hi - merge(s, 0, p < np)) call step(n0 + s, j)
          end do
        end do
      end do
      !$omp do
      do p = 1, np - 1
        hi = p*ny/np
        do s = 1, m - 1
          do j = hi - s + 1, hi + s
            call step(n0 + s, j)
          end do
        end do
      end do
    end do
    !$omp end parallel
    if (mod(nstep, 2) == 1) u = unew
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
