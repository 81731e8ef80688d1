! Fan-beam tomographic projections of a phantom: each pixel is shared between two detector cells.
module scanner
  implicit none
  integer, parameter :: npix = 420, ndet = 700, nview = 320
  real(8), parameter :: source = 900, pi = 3.141592653589793d0
  real(8), allocatable :: image(:,:), sino(:,:)
contains
  subroutine project()
    integer :: v
    !$omp parallel do schedule(dynamic,4)
    do v = 1, nview
      call view(cos(2*pi*v/nview), sin(2*pi*v/nview), image, sino(:,v))
    end do
  end subroutine project

  ! The two shares of a pixel are added as one pair, into four tallies in turn.
  subroutine view(cs, sn, img, row)
    real(8), value :: cs, sn
    real(8), intent(in) :: img(npix,npix)
    real(8), intent(out) :: row(0:ndet)
    complex(8) :: tally(0:4*ndet+3), share(npix)
    real(8) :: x, y, mag, u, w, val
    integer :: i, j, d, slot(npix)
    tally = 0
    do j = 1, npix
      y = j - 0.5d0*(npix + 1)
      do i = 1, npix
        x = i - 0.5d0*(npix + 1)
        mag = source/(source + y*cs - x*sn)
        u = (x*cs + y*sn)*mag
        val = img(i,j)*mag*sqrt(1 + (u*(1/source))**2)
        u = u + 0.5d0*ndet
        d = int(u)
        w = u - d
        slot(i) = 4*d + iand(i, 3)
        share(i) = cmplx((1 - w)*val, w*val, 8)
      end do
      !GCC$ unroll 4
      do i = 1, npix
        tally(slot(i)) = tally(slot(i)) + share(i)
      end do
    end do
    row = 0
    do d = 0, ndet - 1
      row(d) = row(d) + sum(real(tally(4*d:4*d+3)))
      row(d+1) = sum(aimag(tally(4*d:4*d+3)))
    end do
  end subroutine view
end module scanner

program tomography
  use scanner
  implicit none
  real(8) :: chk
  integer :: i, j
  allocate (image(npix,npix), sino(0:ndet,nview))
  do j = 1, npix
    do i = 1, npix
      image(i,j) = 0.01d0*(1 + mod(i*j, 5))
      if ((i - 210)**2 + 2*(j - 200)**2 < 180**2) image(i,j) = 1 + 0.1d0*mod(i/25 + 2*(j/30), 5)
    end do
  end do
  call project()
  chk = 0
  do j = 1, nview
    do i = 0, ndet
      chk = chk + sino(i,j)*(1 + mod(i + 5*j, 19))
    end do
  end do
  print '(ES20.12)', chk, sum(sino**2)
end program tomography
