! Parallel-beam tomography: filtered back-projection of the sinogram of a few discs.
! Tuned: the convolution is interchanged and unrolled; the back-projection is tiled over image
! rows and vectorized along them; both run in parallel.
program tomo
  implicit none
  integer, parameter :: npix = 900, nview = 960, nh = 650
  real*8, parameter :: pi = 3.14159265358979d0
  real*8, allocatable :: sino(:,:), filt(:,:), img(:,:), theta(:)
  real*8 :: ramp(-2*nh:2*nh), t, rad, c1, c2
  integer :: iv, k, id, ix, iy

  allocate(sino(-nh:nh,0:nview-1), filt(-nh:nh,0:nview-1), img(0:npix-1,0:npix-1), theta(0:nview-1))
  sino = 0
  do iv = 0, nview-1
    theta(iv) = pi*iv/nview
    do id = 0, 4
      rad = 300d0/(1+2*id)
      t = 45*id*cos(theta(iv)-1.3d0*id)
      do k = -nh, nh
        sino(k,iv) = sino(k,iv) + 2*sqrt(max(rad**2-(k-t)**2, 0d0))
      enddo
    enddo
  enddo
  ! Shepp-Logan filter
  do k = -2*nh, 2*nh
    ramp(k) = 2/(pi**2*(1-4d0*k*k))
  enddo

  call convolve(nh, nview, ramp, sino, filt)
  call backproject(nh, nview, npix, theta, filt, img)

  c1 = 0
  c2 = 0
  do iy = 0, npix-1
    do ix = 0, npix-1
      t = img(ix,iy)*pi/nview
      c1 = c1 + abs(t)
      c2 = c2 + t*t*(1+mod(4*ix+9*iy,21))
    enddo
  enddo
  print '(es20.12)', c1, c2
end program

subroutine convolve(nh, nview, ramp, sino, filt)
  implicit none
  integer :: nh, nview, iv, k, l
  real*8 :: ramp(-2*nh:2*nh), sino(-nh:nh,0:nview-1), filt(-nh:nh,0:nview-1)
  real*8 :: r0, r1, r2, r3
  integer :: jv, nv, lrest
  lrest = nh + 1 - mod(2*nh+1,4)
  !$omp parallel do private(nv, r0, r1, r2, r3)
  do iv = 0, nview-1, 3
    nv = min(3, nview-iv)
    filt(:,iv:iv+nv-1) = 0
    if (nv == 3) then
      do l = -nh, nh-3, 4
        !$omp simd private(r0, r1, r2, r3)
        do k = -nh, nh
          r0 = ramp(k-l); r1 = ramp(k-l-1); r2 = ramp(k-l-2); r3 = ramp(k-l-3)
          filt(k,iv) = filt(k,iv) + r0*sino(l,iv) + r1*sino(l+1,iv) + r2*sino(l+2,iv) + r3*sino(l+3,iv)
          filt(k,iv+1) = filt(k,iv+1) + r0*sino(l,iv+1) + r1*sino(l+1,iv+1) + r2*sino(l+2,iv+1) + r3*sino(l+3,iv+1)
          filt(k,iv+2) = filt(k,iv+2) + r0*sino(l,iv+2) + r1*sino(l+1,iv+2) + r2*sino(l+2,iv+2) + r3*sino(l+3,iv+2)
        enddo
      enddo
    endif
    do jv = iv, iv+nv-1
      do l = merge(lrest, -nh, nv == 3), nh
        do k = -nh, nh
          filt(k,jv) = filt(k,jv) + ramp(k-l)*sino(l,jv)
        enddo
      enddo
    enddo
  enddo
end subroutine

subroutine backproject(nh, nview, npix, theta, filt, img)
  implicit none
  integer :: nh, nview, npix, iv, ix, iy, k
  real*8 :: theta(0:nview-1), filt(0:2*nh,0:nview-1), img(0:npix-1,0:npix-1)
  real*8 :: c, s, mid, t, w
  integer :: iy0, iy1
  mid = 0.5d0*(npix-1)
  !$omp parallel do schedule(dynamic) private(iy1, c, s, t, w, k) firstprivate(mid)
  do iy0 = 0, npix-1, 10
    iy1 = min(iy0+9, npix-1)
    img(:,iy0:iy1) = 0
    do iv = 0, nview-1
      c = cos(theta(iv))
      s = sin(theta(iv))
      do iy = iy0, iy1
        call smear(npix, mid, nh + (iy-mid)*s, c, filt(0,iv), img(0,iy))
      enddo
    enddo
  enddo
end subroutine

subroutine smear(npix, mid, t0, c, view, row)
  implicit none
  integer :: npix, ix, k
  real*8 :: mid, t0, c, view(0:*), row(0:npix-1), t, w
  !$omp simd private(t, w, k)
  do ix = 0, npix-1
    t = t0 + (ix-mid)*c
    k = int(t)
    w = t - k
    row(ix) = row(ix) + (1-w)*view(k) + w*view(k+1)
  enddo
end subroutine
