! Filtered back-projection of a fan-beam CT scan of a few discs, taken with a flat detector.
module scanner
  implicit none
  real(kind=8), parameter :: pi = acos(-1.d0)
  type :: scan_t
     integer :: nview, nhalf
     real(kind=8) :: radius, pitch
     real(kind=8), allocatable :: raw(:,:), filtered(:,:)
  end type scan_t
contains

  subroutine acquire(sc)
    type(scan_t), intent(inout) :: sc
    real(kind=8), parameter :: cx(4) = [0.d0, 0.3d0, -0.35d0, 0.1d0], cy(4) = [0.d0, 0.2d0, 0.1d0, -0.5d0]
    real(kind=8), parameter :: rad(4) = [0.9d0, 0.2d0, 0.25d0, 0.08d0], dens(4) = [1.d0, 0.5d0, -0.3d0, 1.5d0]
    real(kind=8) :: c, s, u, miss
    integer :: iv, k, m
    allocate(sc%raw(-sc%nhalf:sc%nhalf,sc%nview), sc%filtered(-sc%nhalf:sc%nhalf,sc%nview))
    do iv = 1, sc%nview
       c = cos(2*pi*iv/sc%nview)
       s = sin(2*pi*iv/sc%nview)
       do k = -sc%nhalf, sc%nhalf
          u = k*sc%pitch
          sc%raw(k,iv) = 0
          do m = 1, 4
             miss = (sc%radius*(cx(m)*c + cy(m)*s) - u*(sc%radius + cx(m)*s - cy(m)*c))**2/(sc%radius**2 + u*u)
             if (miss < rad(m)**2) sc%raw(k,iv) = sc%raw(k,iv) + 2*dens(m)*sqrt(rad(m)**2 - miss)
          end do
       end do
    end do
  end subroutine acquire

  subroutine ramp_filter(sc)
    type(scan_t), intent(inout) :: sc
    real(kind=8) :: ramp(-2*sc%nhalf:2*sc%nhalf), line(-sc%nhalf:sc%nhalf)
    real(kind=8) :: acc
    integer :: iv, k, m, nh
    nh = sc%nhalf
    do k = -2*nh, 2*nh
       ramp(k) = 1/(pi**2*sc%pitch*(1 - 4.d0*k*k))
    end do
    do iv = 1, sc%nview
       do k = -nh, nh
          line(k) = sc%raw(k,iv)*sc%radius/sqrt(sc%radius**2 + (k*sc%pitch)**2)
       end do
       do k = -nh, nh
          acc = 0
          do m = -nh, nh
             acc = acc + ramp(k-m)*line(m)
          end do
          sc%filtered(k,iv) = acc
       end do
    end do
  end subroutine ramp_filter

  subroutine backproject(sc, n, image)
    type(scan_t), intent(in) :: sc
    integer, intent(in) :: n
    real(kind=8), intent(out) :: image(n,n)
    real(kind=8) :: c, s, x, y, mag, u, frac
    integer :: iv, i, j, k
    image = 0
    do iv = 1, sc%nview
       c = cos(2*pi*iv/sc%nview)
       s = sin(2*pi*iv/sc%nview)
       do j = 1, n
          y = (2*j - n - 1.d0)/n
          do i = 1, n
             x = (2*i - n - 1.d0)/n
             mag = sc%radius/(sc%radius + x*s - y*c)
             u = mag*(x*c + y*s)/sc%pitch
             k = floor(u)
             if (k < -sc%nhalf .or. k >= sc%nhalf) cycle
             frac = u - k
             image(i,j) = image(i,j) + mag**2*((1 - frac)*sc%filtered(k,iv) + frac*sc%filtered(k+1,iv))
          end do
       end do
    end do
    image = image*2*pi/sc%nview
  end subroutine backproject

end module scanner

program fanbeam
  use scanner
  implicit none
  integer, parameter :: npix = 600
  type(scan_t) :: sc
  real(kind=8), allocatable :: image(:,:)
  sc%nview = 720
  sc%nhalf = 350
  sc%radius = 3.2d0
  sc%pitch = 1.15d0/sc%nhalf
  allocate(image(npix,npix))
  call acquire(sc)
  call ramp_filter(sc)
  call backproject(sc, npix, image)
  print '(es20.12)', sum(abs(image)), sum(image**2), sum(image(1:npix/2,1:npix/3)**2)
end program fanbeam
