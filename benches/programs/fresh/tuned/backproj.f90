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
    real(4) :: h(-hw:hw)
    integer :: a, d, k
    do k = -hw, hw
      h(k) = 2.0 / real(1 - 4*k*k)
    end do
    !$omp parallel do private(d, k)
    do a = 0, na - 1
      q(a*nd+1:a*nd+nd) = 0.0
      do k = -hw, hw - 4, 4
        !$omp simd
        do d = a*nd + hw + 1, a*nd + nd - hw
          q(d) = (((q(d) + h(k)*g(d+k)) + h(k+1)*g(d+k+1)) + h(k+2)*g(d+k+2)) + h(k+3)*g(d+k+3)
        end do
      end do
      do d = a*nd + hw + 1, a*nd + nd - hw
        q(d) = q(d) + h(hw)*g(d+hw)
      end do
    end do
  end subroutine ramp

  subroutine smear(n, nd, na, q, f)
    integer, intent(in) :: n, nd, na
    real(4), intent(in) :: q(nd*na)
    real(4), intent(out) :: f(n*n)
    real(4) :: cs(0:na-1), sn(0:na-1)
    integer(8) :: qq(nd)
    integer :: a, iy, jy
    do a = 0, na - 1
      cs(a) = real(cos(3.141592653589793d0*a/na))
      sn(a) = real(sin(3.141592653589793d0*a/na))
    end do
    !$omp parallel do private(a, iy, qq) schedule(dynamic)
    do jy = 1, n, 32
      f((jy-1)*n+1:min(n,jy+31)*n) = 0.0
      do a = 0, na - 1
        call pack2(nd, q(a*nd+1), qq)
        do iy = jy, min(n, jy + 31)
          call row(n, real(iy - n/2)*sn(a) + real(nd/2), cs(a), qq, f((iy-1)*n+1))
        end do
      end do
    end do
  end subroutine smear

  subroutine row(n, t0, cs, q, f)
    integer, value :: n
    real(4), value :: t0, cs
    integer(8) :: q(*), pair(640)
    real(4) :: f(n), t, w(640), pr(2,640)
    equivalence (pair, pr)
    integer :: ix, k(640)
    !$omp simd private(t)
    do ix = 1, n
      t = t0 + real(ix - n/2)*cs
      k(ix) = int(t)
      w(ix) = t - real(k(ix))
    end do
    !GCC$ unroll 8
    do ix = 1, n
      pair(ix) = q(k(ix))
    end do
    !$omp simd
    do ix = 1, n
      f(ix) = f(ix) + (pr(1,ix) + w(ix)*(pr(2,ix) - pr(1,ix)))
    end do
  end subroutine row

  subroutine pack2(nd, q, qq)
    integer, value :: nd
    real(4) :: q(nd), pr(2,1024)
    integer(8) :: qq(nd), pair(1024)
    equivalence (pair, pr)
    integer :: d
    do d = 1, nd - 1
      pr(1,d) = q(d); pr(2,d) = q(d+1)
    end do
    qq(1:nd-1) = pair(1:nd-1)
  end subroutine pack2
end program backproj
