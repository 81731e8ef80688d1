! Fan-beam tomographic projections of a phantom: each pixel is shared between two detector cells.
module scanner
  implicit none
  integer, parameter :: npix = 420, ndet = 700, nview = 320
  real(8), parameter :: source = 900, pi = 3.141592653589793d0
  real(8), allocatable :: image(:,:), sino(:,:)
contains
  subroutine project()
    real(8) :: cs, sn, x, y, mag, u, w, val
    integer :: v, i, j, d
    sino = 0
    do v = 1, nview
      cs = cos(2*pi*v/nview)
      sn = sin(2*pi*v/nview)
      do j = 1, npix
        y = j - 0.5d0*(npix + 1)
        do i = 1, npix
          x = i - 0.5d0*(npix + 1)
          mag = source/(source + y*cs - x*sn)
          u = (x*cs + y*sn)*mag
          val = image(i,j)*mag*sqrt(1 + (u/source)**2)
          u = u + 0.5d0*ndet
          d = int(u)
          w = u - d
          sino(d,v) = sino(d,v) + (1 - w)*val
          sino(d+1,v) = sino(d+1,v) + w*val
        end do
      end do
    end do
  end subroutine project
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
