! Energy spectrum seen by detectors around a cloud of moving emitters (Doppler shift, linear binning).
program beamdep
  implicit none
  integer, parameter :: dp = kind(1d0), nbin = 512
  type cloud
    integer :: n
    real(dp), allocatable :: bx(:), by(:), bz(:), e0(:)
  end type cloud
  type(cloud) :: src
  real(dp) :: spec(0:nbin), ang, cx, cy, cz, b2, dop, e, f, wgt
  integer :: i, d, k

  src%n = 128000
  allocate(src%bx(src%n), src%by(src%n), src%bz(src%n), src%e0(src%n))
  do i = 1, src%n
    src%bx(i) = 0.6_dp*frac(i*0.8191725134_dp) - 0.3_dp
    src%by(i) = 0.6_dp*frac(i*0.6710436067_dp) - 0.3_dp
    src%bz(i) = 0.5_dp*frac(i*0.5497004779_dp)
    src%e0(i) = 40 + 160*frac(i*0.4142135624_dp)
  end do

  spec = 0
  do d = 1, 600
    ang = 0.01_dp*d
    cx = 0.8_dp*cos(ang)
    cy = 0.8_dp*sin(ang)
    cz = 0.6_dp
    do i = 1, src%n
      b2 = src%bx(i)**2 + src%by(i)**2 + src%bz(i)**2
      dop = sqrt(1 - b2)/(1 - cx*src%bx(i) - cy*src%by(i) - cz*src%bz(i))
      e = src%e0(i)*dop
      wgt = dop**3/(1 + 0.002_dp*e)
      k = int(e)
      f = e - k
      spec(k) = spec(k) + wgt*(1 - f)
      spec(k+1) = spec(k+1) + wgt*f
    end do
  end do

  print '(3es20.11)', sum(spec), sum(spec*[(k, k = 0, nbin)]), spec(120)
contains
  real(dp) function frac(x)
    real(dp), intent(in) :: x
    frac = x - int(x)
  end function frac
end program beamdep
