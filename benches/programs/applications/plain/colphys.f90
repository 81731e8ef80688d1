! Column physics testbed: band longwave radiation, warm rain, boundary layer.
! Level 1 is the model top.
module physconst
  implicit none
  integer, parameter :: r8 = selected_real_kind(12)
  integer, parameter :: maxlev = 72, nband = 6
  real(r8), parameter :: grav = 9.80616_r8, cpair = 1004.64_r8, rair = 287.04_r8
  real(r8), parameter :: latvap = 2.501e6_r8, rh2o = 461.5_r8, stebol = 5.67e-8_r8
  integer :: nlev
  real(r8) :: dtime
  logical :: debug = .false.
end module physconst

module wv_sat
  use physconst
  implicit none
  private
  public :: qsat, qs, dqsdt
  real(r8) :: es, qs, dqsdt      ! results of the last call to qsat
contains
  subroutine qsat(t, p)
    real(r8), intent(in) :: t, p
    es = 611.2_r8*exp(17.67_r8*(t - 273.15_r8)/(t - 29.65_r8))
    es = min(es, 0.5_r8*p)
    qs = 0.622_r8*es/(p - 0.378_r8*es)
    dqsdt = qs*latvap/(rh2o*t*t)
  end subroutine qsat
end module wv_sat

module radlw
  use physconst
  implicit none
  private
  public :: radlw_tend
  real(r8) :: kh2o(nband) = [0.002_r8, 0.01_r8, 0.05_r8, 0.2_r8, 1.0_r8, 5.0_r8]
  real(r8) :: frac(nband) = [0.22_r8, 0.2_r8, 0.18_r8, 0.16_r8, 0.14_r8, 0.1_r8]
  real(r8), save :: trans(maxlev), planck(maxlev), fup(maxlev+1), fdn(maxlev+1)
contains
  subroutine radlw_tend(p, dp, q, qc, ts, t, olr)
    real(r8), intent(in) :: p(:), dp(:), q(:), qc(:), ts
    real(r8), intent(inout) :: t(:)
    real(r8), intent(out) :: olr
    real(r8) :: fnet(nlev+1)
    integer :: ib, k
    fnet = 0
    do ib = 1, nband
      do k = 1, nlev
        trans(k) = exp(-1.66_r8*dp(k)/grav*(kh2o(ib)*q(k)*p(k)*1.e-5_r8 + 60*qc(k) + 2.e-5_r8))
        planck(k) = frac(ib)*stebol*t(k)**4
      end do
      call twostream(frac(ib)*stebol*ts**4)
      fnet = fnet + fup(1:nlev+1) - fdn(1:nlev+1)
    end do
    do k = 1, nlev
      t(k) = t(k) + dtime*grav*(fnet(k+1) - fnet(k))/(cpair*dp(k))
    end do
    olr = fnet(1)
  end subroutine radlw_tend

  subroutine twostream(bsfc)
    real(r8), intent(in) :: bsfc
    integer :: k
    fdn(1) = 0
    do k = 1, nlev
      fdn(k+1) = fdn(k)*trans(k) + planck(k)*(1 - trans(k))
    end do
    fup(nlev+1) = 0.98_r8*bsfc + 0.02_r8*fdn(nlev+1)
    do k = nlev, 1, -1
      fup(k) = fup(k+1)*trans(k) + planck(k)*(1 - trans(k))
    end do
  end subroutine twostream
end module radlw

module physpkg
  use physconst
  use wv_sat
  use radlw
  implicit none
  type chunk_t
    integer :: ncol
    real(r8), allocatable :: t(:,:), q(:,:), qc(:,:), ps(:), ts(:), rain(:), olr(:)
  end type chunk_t
  real(r8), allocatable :: sigma(:)
  integer :: ncond = 0           ! diagnostic: cloudy cells seen
contains
  subroutine chunk_init(c, first, ncol, ntot)
    type(chunk_t), intent(out) :: c
    integer, intent(in) :: first, ncol, ntot
    integer :: i, k
    real(r8) :: lat
    c%ncol = ncol
    allocate(c%t(nlev,ncol), c%q(nlev,ncol), c%qc(nlev,ncol))
    allocate(c%ps(ncol), c%ts(ncol), c%rain(ncol), c%olr(ncol))
    c%qc = 0; c%rain = 0; c%olr = 0
    do i = 1, ncol
      lat = 3*(real(first + i, r8)/ntot - 0.5_r8)
      c%ts(i) = 268 + 34*cos(lat)**2
      c%ps(i) = 1.e5_r8 + 1200*sin(0.37_r8*(first + i))
      do k = 1, nlev
        c%t(k,i) = max(205._r8, (c%ts(i) - 2)*sigma(k)**0.19_r8)
        call qsat(c%t(k,i), sigma(k)*c%ps(i))
        c%q(k,i) = qs*sigma(k)*(0.95_r8 + 0.3_r8*sin(0.011_r8*(first + i) + 0.2_r8*k))
      end do
    end do
  end subroutine chunk_init

  subroutine tphys(c)
    type(chunk_t), intent(inout) :: c
    real(r8) :: p(nlev), dp(nlev), prec
    integer :: i, nc
    do i = 1, c%ncol
      p = sigma*c%ps(i)
      dp = c%ps(i)/nlev
      call radlw_tend(p, dp, c%q(:,i), c%qc(:,i), c%ts(i), c%t(:,i), c%olr(i))
      call vdiff(p, dp, c%ts(i), c%t(:,i), c%q(:,i))
      call microp(p, dp, c%t(:,i), c%q(:,i), c%qc(:,i), prec, nc)
      c%rain(i) = c%rain(i) + prec
      ncond = ncond + nc
      if (debug) print *, 'tphys: column', i, ' prec', prec, ' olr', c%olr(i)
    end do
  end subroutine tphys

  subroutine microp(p, dp, t, q, qc, prec, nc)
    real(r8), intent(in) :: p(nlev), dp(nlev)
    real(r8), intent(inout) :: t(nlev), q(nlev), qc(nlev)
    real(r8), intent(out) :: prec
    integer, intent(out) :: nc
    real(r8) :: cond, auto, evap
    integer :: k, iter
    prec = 0
    nc = 0
    do k = 1, nlev
      do iter = 1, 6
        call qsat(t(k), p(k))
        cond = max((q(k) - qs)/(1 + latvap/cpair*dqsdt), -qc(k))
        call convert(cond)
        qc(k) = qc(k) + cond
        if (abs(cond) < 1.e-10_r8) exit
      end do
      if (qc(k) > 1.e-8_r8) then
        nc = nc + 1
        auto = qc(k)*(1 - exp(-dtime*2.e-4_r8*(1 + 30*sqrt(prec/dtime))))
        qc(k) = qc(k) - auto
        prec = prec + auto*dp(k)/grav
      else if (prec > 0) then
        evap = min(0.1_r8*prec*grav/dp(k), 0.05_r8*max(qs - q(k), 0._r8))
        call convert(-evap)
        prec = prec - evap*dp(k)/grav
      end if
    end do
  contains
    subroutine convert(dq)
      real(r8), intent(in) :: dq
      q(k) = q(k) - dq
      t(k) = t(k) + latvap/cpair*dq
    end subroutine convert
  end subroutine microp

  subroutine vdiff(p, dp, ts, t, q)
    real(r8), intent(in) :: p(nlev), dp(nlev), ts
    real(r8), intent(inout) :: t(nlev), q(nlev)
    real(r8) :: ex(0:nlev), s(nlev), z(nlev), rho, kv
    integer :: k
    z(nlev) = 0.5_r8*rair*t(nlev)*dp(nlev)/(grav*p(nlev))
    ex(0) = 0
    do k = nlev - 1, 1, -1
      rho = (p(k) + p(k+1))/(rair*(t(k) + t(k+1)))
      z(k) = z(k+1) + dp(k)/(rho*grav)
      kv = 0.1_r8 + 25/(1 + (z(k)/900)**4)
      ex(k) = dtime*kv*(rho*grav/dp(k))**2
    end do
    ex(nlev) = dtime*0.012_r8*grav/dp(nlev)
    s = t + grav*z/cpair
    call implicit_mix(ex, ts, s)
    t = s - grav*z/cpair
    call qsat(ts, p(nlev))
    call implicit_mix(ex, 0.95_r8*qs, q)
  end subroutine vdiff

  subroutine implicit_mix(ex, xsfc, x)
    real(r8), intent(in) :: ex(0:nlev), xsfc
    real(r8), intent(inout) :: x(nlev)
    real(r8), save :: e(0:maxlev), f(0:maxlev)
    real(r8) :: den
    integer :: k
    e(0) = 0; f(0) = 0
    do k = 1, nlev
      den = 1/(1 + ex(k) + ex(k-1)*(1 - e(k-1)))
      e(k) = ex(k)*den
      f(k) = (x(k) + ex(k-1)*f(k-1))*den
    end do
    x(nlev) = e(nlev)*xsfc + f(nlev)
    do k = nlev - 1, 1, -1
      x(k) = e(k)*x(k+1) + f(k)
    end do
  end subroutine implicit_mix
end module physpkg

program colphys
  use physpkg
  implicit none
  type(chunk_t), allocatable :: state(:)
  integer :: nchunk, ncol, n, ic, k
  nchunk = 1 + command_argument_count()
  debug = command_argument_count() > 4
  nlev = min(maxlev, 48 + command_argument_count())
  ncol = 6000/nchunk
  dtime = 600
  sigma = [((k - 0.5_r8)/nlev, k = 1, nlev)]
  allocate(state(nchunk))
  do ic = 1, nchunk
    call chunk_init(state(ic), (ic - 1)*ncol, ncol, nchunk*ncol)
  end do
  do n = 1, 24
    do ic = 1, nchunk
      call tphys(state(ic))
    end do
  end do
  do ic = 1, nchunk
    print '(a,es22.13)', ' mean T    ', sum(state(ic)%t)/(ncol*nlev)
    print '(a,es22.13)', ' mean q    ', sum(state(ic)%q)/(ncol*nlev)
    print '(a,es22.13)', ' mean rain ', sum(state(ic)%rain)/ncol
    print '(a,es22.13)', ' mean OLR  ', sum(state(ic)%olr)/ncol
  end do
  print '(a,i12)', ' cloudy cells', ncond
end program colphys
