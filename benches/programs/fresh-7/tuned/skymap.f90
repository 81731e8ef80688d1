! Surface-brightness maps of a model galaxy's stars as seen by an observer on a circular orbit,
! in an equal-area projection of the whole sky, stacked over many epochs.
! Tuned: the star loop is strip-mined and split into a vector part and a scatter, and runs in
! parallel with an image for each thread.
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
  integer, parameter :: nb = 128
  double precision :: dx, dy, dz, d, tau, flux, s, px, py, fx, fy, w(2,nb), v(2,nb)
  double precision, allocatable :: part(:,:)
  integer :: k, k0, l, n, ix, iy, jx(nb), jy(nb)
  !$omp parallel private(dx, dy, dz, d, tau, flux, s, px, py, fx, fy, w, v, part, k, n, ix, iy, jx, jy) &
  !$omp firstprivate(t, xo, yo, zo) reduction(+:total_flux)
  allocate (part(0:npix,0:npix))
  part = 0d0
  !$omp do
  do k0 = 0, nstar - 1, nb
    n = min(nb, nstar - k0)
    !$omp simd private(dx, dy, dz, d, tau, flux, s, px, py, fx, fy, k) reduction(+:total_flux)
    do l = 1, n
      k = k0 + l
      dx = x(k) + t*vx(k) - xo
      dy = y(k) + t*vy(k) - yo
      dz = z(k) + t*vz(k) - zo
      d = sqrt(dx*dx + dy*dy + dz*dz + 0.01d0)
      tau = 0.3d0*d/(1d0 + 4d0*dz*dz)
      flux = lum(k)/(d*d*(1d0 + tau*(1d0 + 0.5d0*tau)))
      s = 1d0/sqrt(2d0*d*(d + dz))
      px = 0.5d0*npix*(1d0 + 0.99d0*s*dx)
      py = 0.5d0*npix*(1d0 + 0.99d0*s*dy)
      jx(l) = int(px)
      jy(l) = int(py)
      fx = px - jx(l)
      fy = py - jy(l)
      w(1,l) = flux*(1d0 - fx)*(1d0 - fy)
      w(2,l) = flux*fx*(1d0 - fy)
      v(1,l) = flux*(1d0 - fx)*fy
      v(2,l) = flux*fx*fy
      total_flux = total_flux + flux
    end do
    do l = 1, n
      ix = jx(l)
      iy = jy(l)
      part(ix:ix+1,iy) = part(ix:ix+1,iy) + w(:,l)
      part(ix:ix+1,iy+1) = part(ix:ix+1,iy+1) + v(:,l)
    end do
  end do
  !$omp end do nowait
  !$omp critical
  image = image + part
  !$omp end critical
  deallocate (part)
  !$omp end parallel
end subroutine expose
