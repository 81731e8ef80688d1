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
  integer, parameter :: nd = 600, nb = 160     ! nb divides src%n
  real(dp) :: dx(nd), dy(nd), gam(nb), ww(2,nb), pair(2,0:nbin)
  integer :: i, d, k, i0, kk(nb)

  src%n = 128000
  allocate(src%bx(src%n), src%by(src%n), src%bz(src%n), src%e0(src%n))
  do i = 1, src%n
    src%bx(i) = 0.6_dp*frac(i*0.8191725134_dp) - 0.3_dp
    src%by(i) = 0.6_dp*frac(i*0.6710436067_dp) - 0.3_dp
    src%bz(i) = 0.5_dp*frac(i*0.5497004779_dp)
    src%e0(i) = 40 + 160*frac(i*0.4142135624_dp)
  end do

  do d = 1, nd
    ang = 0.01_dp*d
    dx(d) = 0.8_dp*cos(ang)
    dy(d) = 0.8_dp*sin(ang)
  end do
  cz = 0.6_dp
  pair = 0
  !$omp parallel do private(cx,cy,b2,dop,e,f,wgt,k,gam,ww,kk) firstprivate(cz) reduction(+:pair) schedule(dynamic,10)
  do i0 = 0, src%n - nb, nb
    do i = 1, nb
      b2 = src%bx(i0+i)**2 + src%by(i0+i)**2 + src%bz(i0+i)**2
      gam(i) = sqrt(1 - b2)
    end do
    do d = 1, nd
      cx = dx(d)
      cy = dy(d)
      !$omp simd private(dop,e,wgt,k,f)
      do i = 1, nb
        dop = gam(i)/(1 - cx*src%bx(i0+i) - cy*src%by(i0+i) - cz*src%bz(i0+i))
        e = src%e0(i0+i)*dop
        wgt = dop**3/(1 + 0.002_dp*e)
        k = int(e)
        f = e - k
        kk(i) = k
        ww(1,i) = wgt*(1 - f)
        ww(2,i) = wgt*f
      end do
      !GCC$ unroll 4
      do i = 1, nb
        pair(:,kk(i)) = pair(:,kk(i)) + ww(:,i)
      end do
    end do
  end do
  spec = pair(1,:)
  spec(1:) = spec(1:) + pair(2,:nbin-1)

  print '(3es20.11)', sum(spec), sum(spec*[(k, k = 0, nbin)]), spec(120)
contains
  real(dp) function frac(x)
    real(dp), intent(in) :: x
    frac = x - int(x)
  end function frac
end program beamdep
