! Collapse of a mound of water in a basin: shallow-water equations, Lax-Friedrichs scheme.
program dambreak
  implicit none
  integer, parameter :: nx = 560, ny = 480, nsteps = 300
  real(8), parameter :: g = 9.81d0, c = 0.04d0
  real(8), dimension(0:nx+1,0:ny+1), save :: h, p, q, hn, pn, qn
  integer :: i, j, k, n

  do j = 0, ny+1
    do i = 0, nx+1
      h(i,j) = 1d0 + 0.6d0/(1d0 + ((i-200)**2 + (j-260)**2)/2500d0)
      p(i,j) = 0.05d0
      q(i,j) = 0.02d0
    end do
  end do

  hn = h; pn = p; qn = q
  ! ten steps at a time: two skewed trapezoids, then the wedge between them
  !$omp parallel private(n,j,k)
  do n = 1, nsteps, 10
    !$omp do schedule(static)
    do i = 0, 1
      do j = i*(ny/2) + 1, (i+1)*(ny/2) + 9, 12
        do k = 0, 9
          call rows(k, max(j-k, 1 + i*(ny/2+k)), min(j+11-k, merge(ny, ny/2-k, i == 1)))
        end do
      end do
    end do
    !$omp single
    do k = 1, 9
      call rows(k, ny/2-k+1, ny/2+k)
    end do
    !$omp end single
  end do
  !$omp end parallel

  write(*,'(3es20.11)') sum(h), sum(p**2 + q**2), h(nx/2,ny/2)
contains
  subroutine rows(k, j0, j1)
    integer, value :: k, j0, j1
    if (j1 < j0) return
    if (mod(k, 2) == 0) then
      call step(h, p, q, hn, pn, qn, j0, j1)
    else
      call step(hn, pn, qn, h, p, q, j0, j1)
    end if
  end subroutine rows

  subroutine step(h, p, q, hn, pn, qn, j0, j1)
    integer, value :: j0, j1
    real(8), dimension(0:nx+1,0:ny+1) :: h, p, q, hn, pn, qn
    real(8), dimension(0:nx+7,0:3) :: fxx, fxy, fyy
    real(8) :: u, v, pr
    integer :: i, j, jj, s, m, t
      do jj = j0 - 1, j1 + 1
        t = iand(jj, 3); m = iand(jj+3, 3); s = iand(jj+2, 3)
        !$omp simd private(u,v,pr)
        do i = 0, nx+1
          u = p(i,jj)/h(i,jj)
          v = q(i,jj)/h(i,jj)
          pr = 0.5d0*g*h(i,jj)**2
          fxx(i,t) = p(i,jj)*u + pr
          fxy(i,t) = p(i,jj)*v
          fyy(i,t) = q(i,jj)*v + pr
        end do
        j = jj - 1
        if (j < j0) cycle
        !$omp simd
        do i = 1, nx
          hn(i,j) = 0.25d0*(h(i-1,j) + h(i+1,j) + h(i,j-1) + h(i,j+1)) &
                  - c*(p(i+1,j) - p(i-1,j) + q(i,j+1) - q(i,j-1))
          pn(i,j) = 0.25d0*(p(i-1,j) + p(i+1,j) + p(i,j-1) + p(i,j+1)) &
                  - c*(fxx(i+1,m) - fxx(i-1,m) + fxy(i,t) - fxy(i,s))
          qn(i,j) = 0.25d0*(q(i-1,j) + q(i+1,j) + q(i,j-1) + q(i,j+1)) &
                  - c*(fxy(i+1,m) - fxy(i-1,m) + fyy(i,t) - fyy(i,s))
        end do
      end do
  end subroutine step
end program dambreak
