! Collapse of a mound of water in a basin: shallow-water equations, Lax-Friedrichs scheme.
program dambreak
  implicit none
  integer, parameter :: nx = 560, ny = 480, nsteps = 300
  real(8), parameter :: g = 9.81d0, c = 0.04d0
  real(8), dimension(0:nx+1,0:ny+1), save :: h, p, q, hn, pn, qn, fxx, fxy, fyy
  real(8) :: u, v, pr
  integer :: i, j, n

  do j = 0, ny+1
    do i = 0, nx+1
      h(i,j) = 1d0 + 0.6d0/(1d0 + ((i-200)**2 + (j-260)**2)/2500d0)
      p(i,j) = 0.05d0
      q(i,j) = 0.02d0
    end do
  end do

  do n = 1, nsteps
    ! momentum fluxes
    do j = 0, ny+1
      do i = 0, nx+1
        u = p(i,j)/h(i,j)
        v = q(i,j)/h(i,j)
        pr = 0.5d0*g*h(i,j)**2
        fxx(i,j) = p(i,j)*u + pr
        fxy(i,j) = p(i,j)*v
        fyy(i,j) = q(i,j)*v + pr
      end do
    end do
    ! continuity
    do j = 1, ny
      do i = 1, nx
        hn(i,j) = 0.25d0*(h(i-1,j) + h(i+1,j) + h(i,j-1) + h(i,j+1)) &
                - c*(p(i+1,j) - p(i-1,j) + q(i,j+1) - q(i,j-1))
      end do
    end do
    ! momentum
    do j = 1, ny
      do i = 1, nx
        pn(i,j) = 0.25d0*(p(i-1,j) + p(i+1,j) + p(i,j-1) + p(i,j+1)) &
                - c*(fxx(i+1,j) - fxx(i-1,j) + fxy(i,j+1) - fxy(i,j-1))
        qn(i,j) = 0.25d0*(q(i-1,j) + q(i+1,j) + q(i,j-1) + q(i,j+1)) &
                - c*(fxy(i+1,j) - fxy(i-1,j) + fyy(i,j+1) - fyy(i,j-1))
      end do
    end do
    h(1:nx,1:ny) = hn(1:nx,1:ny)
    p(1:nx,1:ny) = pn(1:nx,1:ny)
    q(1:nx,1:ny) = qn(1:nx,1:ny)
  end do

  write(*,'(3es20.11)') sum(h), sum(p**2 + q**2), h(nx/2,ny/2)
end program dambreak
