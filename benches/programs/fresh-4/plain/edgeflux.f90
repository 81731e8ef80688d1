! Compressible flow on a periodic triangular mesh held as a list of edges: Rusanov
! fluxes are computed edge by edge and added to the two nodes. Flattened storage.
program edgeflux
  implicit none
  integer, parameter :: mx = 190, my = 160, nnode = mx*my, nedge = 3*nnode, nstep = 250
  real(8), parameter :: gam = 1.4d0, dt = 0.05d0
  integer, parameter :: di(3) = [1, 0, -1], dj(3) = [0, 1, 1]
  real(8), allocatable :: q(:), res(:), sx(:), sy(:)
  integer, allocatable :: left(:), right(:)
  real(8) :: chk(4)
  integer :: i, j, k, e, n
  allocate (q(4*nnode), res(4*nnode), sx(nedge), sy(nedge), left(nedge), right(nedge))
  e = 0
  do j = 0, my - 1
    do i = 0, mx - 1
      n = j*mx + i + 1
      q(4*n-3) = 1 + 0.2d0*mod(i/19 + j/20, 3)
      q(4*n-2) = 0.3d0*q(4*n-3)
      q(4*n-1) = 0.1d0*mod(i/38, 2)
      q(4*n) = 2.6d0 + 0.5d0*mod(i/27 + 2*(j/32), 4)
      do k = 1, 3
        e = e + 1
        left(e) = n
        right(e) = modulo(j + dj(k), my)*mx + modulo(i + di(k), mx) + 1
        sx(e) = (di(k) + 0.5d0*dj(k))/sqrt(3d0)
        sy(e) = 0.5d0*dj(k)
      end do
    end do
  end do
  do n = 1, nstep
    call residual(q, res)
    q = q - dt*res
  end do
  chk = 0
  do n = 1, nnode
    chk = chk + q(4*n-3:4*n)**2*(1 + mod(n, 23))
  end do
  print '(ES20.12)', chk
contains
  real(8) function pressure(rho, mu, mv, en)
    real(8), intent(in) :: rho, mu, mv, en
    pressure = (gam - 1)*(en - 0.5d0*(mu*mu + mv*mv)/rho)
  end function pressure

  subroutine residual(q, res)
    real(8), intent(in) :: q(4*nnode)
    real(8), intent(out) :: res(4*nnode)
    real(8) :: pa, pb, va, vb, area, speed, flux(4)
    integer :: e, a, b, m
    res = 0
    do e = 1, nedge
      a = 4*(left(e) - 1)
      b = 4*(right(e) - 1)
      area = sqrt(sx(e)**2 + sy(e)**2)
      pa = pressure(q(a+1), q(a+2), q(a+3), q(a+4))
      pb = pressure(q(b+1), q(b+2), q(b+3), q(b+4))
      va = (q(a+2)*sx(e) + q(a+3)*sy(e))/q(a+1)
      vb = (q(b+2)*sx(e) + q(b+3)*sy(e))/q(b+1)
      speed = max(abs(va) + area*sqrt(gam*pa/q(a+1)), abs(vb) + area*sqrt(gam*pb/q(b+1)))
      flux(1) = q(a+1)*va + q(b+1)*vb
      flux(2) = q(a+2)*va + q(b+2)*vb + (pa + pb)*sx(e)
      flux(3) = q(a+3)*va + q(b+3)*vb + (pa + pb)*sy(e)
      flux(4) = (q(a+4) + pa)*va + (q(b+4) + pb)*vb
      do m = 1, 4
        flux(m) = 0.5d0*(flux(m) - speed*(q(b+m) - q(a+m)))
        res(a+m) = res(a+m) + flux(m)
        res(b+m) = res(b+m) - flux(m)
      end do
    end do
  end subroutine residual
end program edgeflux
