! Weighted pair counts of a mock galaxy catalogue in bins of separation and
! of angle to the line of sight, for the redshift-space correlation function.
! Tuned: pair loop strip-mined and split into a SIMD geometry loop and a scalar histogram loop, threads with array reduction.
program galaxies
  implicit none
  integer, parameter :: ngal = 17500, ns = 60, nmu = 20
  double precision, parameter :: ds = 30.0d0
  double precision :: x(ngal), y(ngal), z(ngal), w(ngal), dd(ns,nmu)
  double precision :: dx, dy, dz, lx, ly, lz, s, mu, mono, quad
  integer :: i, j, is, im, seed
  integer :: jj, je, bin(0:511)
  double precision :: hist(ns*nmu)

  seed = 4711
  do i = 1, ngal
    x(i) = 1000*uniform(seed) - 500
    y(i) = 1000*uniform(seed) - 500
    z(i) = 1000*uniform(seed) + 800
    w(i) = 0.5d0 + uniform(seed)
  end do

  hist = 0
  !$omp parallel do schedule(dynamic,32) reduction(+:hist) private(je, bin, dx, dy, dz, lx, ly, lz, s, mu, is, im)
  do i = 1, ngal - 1
   do jj = i + 1, ngal, 512
    je = min(jj + 511, ngal)
    !$omp simd simdlen(8) private(dx, dy, dz, lx, ly, lz, s, mu, is, im)
    do j = jj, je
      dx = x(j) - x(i)
      dy = y(j) - y(i)
      dz = z(j) - z(i)
      lx = x(j) + x(i)
      ly = y(j) + y(i)
      lz = z(j) + z(i)
      s = sqrt(dx*dx + dy*dy + dz*dz)
      mu = abs(dx*lx + dy*ly + dz*lz)/(s*sqrt(lx*lx + ly*ly + lz*lz))
      is = min(int(s/ds) + 1, ns)
      im = min(int(mu*nmu) + 1, nmu)
      bin(j-jj) = is + ns*(im - 1)
    end do
    do j = jj, je
      hist(bin(j-jj)) = hist(bin(j-jj)) + w(i)*w(j)
    end do
   end do
  end do
  dd = reshape(hist, [ns, nmu])

  mono = 0
  quad = 0
  do im = 1, nmu
    mu = (im - 0.5d0)/nmu
    do is = 1, ns
      mono = mono + dd(is,im)/is**2
      quad = quad + dd(is,im)*mu**2*is
    end do
  end do
  print '(ES20.12)', sum(dd), mono, quad
contains
  double precision function uniform(state)
    integer, intent(inout) :: state
    state = int(mod(48271_8*state, 2147483647_8))
    uniform = state/2147483647.0d0
  end function uniform
end program galaxies
