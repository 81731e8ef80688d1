! Weighted pair counts of a mock galaxy catalogue in bins of separation and
! of angle to the line of sight, for the redshift-space correlation function.
program galaxies
  implicit none
  integer, parameter :: ngal = 17500, ns = 60, nmu = 20
  double precision, parameter :: ds = 30.0d0
  double precision :: x(ngal), y(ngal), z(ngal), w(ngal), dd(ns,nmu)
  double precision :: dx, dy, dz, lx, ly, lz, s, mu, mono, quad
  integer :: i, j, is, im, seed

  seed = 4711
  do i = 1, ngal
    x(i) = 1000*uniform(seed) - 500
    y(i) = 1000*uniform(seed) - 500
    z(i) = 1000*uniform(seed) + 800
    w(i) = 0.5d0 + uniform(seed)
  end do

  dd = 0
  do i = 1, ngal - 1
    do j = i + 1, ngal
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
      dd(is,im) = dd(is,im) + w(i)*w(j)
    end do
  end do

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
