! Parallel-beam CT reconstruction: ramp-filter a sinogram and back-project it (REAL(4), flat arrays).
program backproj
  implicit none
  integer :: npix, ndet, nang, ia, id, p
  real(4), allocatable :: sino(:), filt(:), img(:)
  real(8) :: s1, s2
  npix = 640; ndet = 1024; nang = 1440
  allocate(sino(ndet*nang), filt(ndet*nang), img(npix*npix))
  do ia = 1, nang
    do id = 1, ndet
      sino((ia-1)*ndet + id) = real(max(0, 62500 - (id - 480 - abs(ia - 720)/12)**2)) / 65536.0
    end do
  end do
  call ramp(ndet, nang, sino, filt)
  call smear(npix, ndet, nang, filt, img)
  s1 = 0; s2 = 0
  do p = 1, npix*npix
    s1 = s1 + abs(dble(img(p)))
    s2 = s2 + dble(img(p))**2*mod(p, 13)
  end do
  print '(2es22.13)', s1, s2
contains
  subroutine ramp(nd, na, g, q)
    integer, intent(in) :: nd, na
    real(4), intent(in) :: g(nd*na)
    real(4), intent(out) :: q(nd*na)
    integer, parameter :: hw = 96
    real(4) :: h(-hw:hw), acc
    integer :: a, d, k
    do k = -hw, hw
      h(k) = 2.0 / real(1 - 4*k*k)
    end do
    q = 0.0
    do a = 0, na - 1
      do d = hw + 1, nd - hw
        acc = 0.0
        do k = -hw, hw
          acc = acc + h(k)*g(a*nd + d + k)
        end do
        q(a*nd + d) = acc
      end do
    end do
  end subroutine ramp

  subroutine smear(n, nd, na, q, f)
    integer, intent(in) :: n, nd, na
    real(4), intent(in) :: q(nd*na)
    real(4), intent(out) :: f(n*n)
    real(4) :: cs, sn, t0, t, w
    integer :: a, ix, iy, k
    f = 0.0
    do a = 0, na - 1
      cs = real(cos(3.141592653589793d0*a/na))
      sn = real(sin(3.141592653589793d0*a/na))
      do iy = 1, n
        t0 = real(iy - n/2)*sn + real(nd/2)
        do ix = 1, n
          t = t0 + real(ix - n/2)*cs
          k = int(t)
          w = t - real(k)
          f((iy-1)*n + ix) = f((iy-1)*n + ix) + (q(a*nd + k) + w*(q(a*nd + k + 1) - q(a*nd + k)))
        end do
      end do
    end do
  end subroutine smear
end program backproj
