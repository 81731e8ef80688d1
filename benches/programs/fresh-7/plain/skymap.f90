! Surface-brightness maps of a model galaxy's stars as seen by an observer on a circular orbit,
! in an equal-area projection of the whole sky, stacked over many epochs.
module catalogue
  implicit none
  integer, parameter :: nstar = 410000, npix = 180
  double precision, allocatable :: x(:), y(:), z(:), vx(:), vy(:), vz(:), lum(:)
  double precision :: image(0:npix,0:npix), total_flux
end module catalogue

program skymap
  use catalogue
  implicit none
  integer, parameter :: nepoch = 190
  double precision :: c1, c2
  integer :: i, j, iep
  call make_stars
  image = 0d0
  total_flux = 0d0
  do iep = 1, nepoch
    call expose(0.01d0*iep, 8.2d0*cos(0.02d0*iep), 8.2d0*sin(0.02d0*iep), 0.02d0)
  end do
  c1 = 0d0
  c2 = 0d0
  do j = 0, npix
    do i = 0, npix
      c1 = c1 + image(i,j)*(1 + mod(3*i + 5*j, 17))
      c2 = c2 + image(i,j)**2
    end do
  end do
  print '(3ES20.12)', total_flux, c1, c2
end program skymap

subroutine make_stars
  use catalogue
  implicit none
  double precision :: r, phi
  integer :: k
  allocate (x(nstar), y(nstar), z(nstar), vx(nstar), vy(nstar), vz(nstar), lum(nstar))
  do k = 1, nstar
    r = 0.2d0 + 15d0*mod(k*0.7548776662d0, 1d0)**2
    phi = 6.283185307d0*mod(k*0.5698402910d0, 1d0)
    x(k) = r*cos(phi)
    y(k) = r*sin(phi)
    z(k) = 40d0*(mod(k*0.4142135624d0, 1d0) - 0.5d0)**3
    vx(k) = -0.22d0*y(k)/r
    vy(k) = 0.22d0*x(k)/r
    vz(k) = 0.01d0*(mod(k, 9) - 4)
    lum(k) = 0.5d0 + 0.1d0*mod(k, 41)
  end do
end subroutine make_stars

subroutine expose(t, xo, yo, zo)
  use catalogue
  implicit none
  double precision, intent(in) :: t, xo, yo, zo
  double precision :: dx, dy, dz, d, tau, flux, s, px, py, fx, fy
  integer :: k, ix, iy
  do k = 1, nstar
    dx = x(k) + t*vx(k) - xo
    dy = y(k) + t*vy(k) - yo
    dz = z(k) + t*vz(k) - zo
    d = sqrt(dx*dx + dy*dy + dz*dz + 0.01d0)
    ! dimming by a dust layer in the plane
    tau = 0.3d0*d/(1d0 + 4d0*dz*dz)
    flux = lum(k)/(d*d*(1d0 + tau*(1d0 + 0.5d0*tau)))
    ! Lambert projection about the galactic pole
    s = 1d0/sqrt(2d0*d*(d + dz))
    px = 0.5d0*npix*(1d0 + 0.99d0*s*dx)
    py = 0.5d0*npix*(1d0 + 0.99d0*s*dy)
    ix = int(px)
    iy = int(py)
    fx = px - ix
    fy = py - iy
    image(ix,iy) = image(ix,iy) + flux*(1d0 - fx)*(1d0 - fy)
    image(ix+1,iy) = image(ix+1,iy) + flux*fx*(1d0 - fy)
    image(ix,iy+1) = image(ix,iy+1) + flux*(1d0 - fx)*fy
    image(ix+1,iy+1) = image(ix+1,iy+1) + flux*fx*fy
    total_flux = total_flux + flux
  end do
end subroutine expose
