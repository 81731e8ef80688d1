! Parallel-beam tomography: filtered back-projection of the sinogram of a few discs.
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
  do iv = 0, nview-1
    do k = -nh, nh
      filt(k,iv) = 0
      do l = -nh, nh
        filt(k,iv) = filt(k,iv) + ramp(k-l)*sino(l,iv)
      enddo
    enddo
  enddo
end subroutine

subroutine backproject(nh, nview, npix, theta, filt, img)
  implicit none
  integer :: nh, nview, npix, iv, ix, iy, k
  real*8 :: theta(0:nview-1), filt(0:2*nh,0:nview-1), img(0:npix-1,0:npix-1)
  real*8 :: c, s, mid, t, w
  mid = 0.5d0*(npix-1)
  img = 0
  do iv = 0, nview-1
    c = cos(theta(iv))
    s = sin(theta(iv))
    do iy = 0, npix-1
      do ix = 0, npix-1
        t = nh + (iy-mid)*s + (ix-mid)*c
        k = int(t)
        w = t - k
        img(ix,iy) = img(ix,iy) + (1-w)*filt(k,iv) + w*filt(k+1,iv)
      enddo
    enddo
  enddo
end subroutine
