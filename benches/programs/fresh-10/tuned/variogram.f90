! Empirical robust semivariogram of rain-gauge totals, binned by anisotropic distance over all pairs.
! Tuned: pair loop strip-mined and split into a SIMD part and the scatter; rows on threads with array reductions.
module geostat
  implicit none
  integer, parameter :: nlag = 120
  real(8), parameter :: width = 5.0d0, ratio = 1.4d0, ca = 0.8d0, sa = 0.6d0
contains
  pure real(8) function separation(dx, dy, dz)
    real(8), intent(in) :: dx, dy, dz
    separation = sqrt((ca*dx + sa*dy)**2 + (ratio*(ca*dy - sa*dx))**2 + (20*dz)**2)
  end function separation

  subroutine bin_pairs(x, y, z, rain, npair, root)
    real(8), intent(in), contiguous :: x(:), y(:), z(:), rain(:)
    integer, intent(out) :: npair(nlag)
    real(8), intent(out) :: root(nlag)
    integer, parameter :: nb = 256
    real(8) :: d(nb)
    integer :: i, j, jj, m, lag(nb)
    npair = 0
    root = 0
    !$omp parallel do schedule(dynamic,32) private(m, d, lag) reduction(+:npair, root)
    do i = 1, size(x) - 1
      do jj = i, size(x) - 1, nb
        m = min(nb, size(x) - jj)
        !$omp simd
        do j = 1, m
          lag(j) = min(int(separation(x(jj+j) - x(i), y(jj+j) - y(i), z(jj+j) - z(i))/width) + 1, nlag)
          d(j) = sqrt(abs(rain(jj+j) - rain(i))/(rain(jj+j) + rain(i)))
        end do
        do j = 1, m
          npair(lag(j)) = npair(lag(j)) + 1
          root(lag(j)) = root(lag(j)) + d(j)
        end do
      end do
    end do
  end subroutine bin_pairs
end module geostat

program variogram
  use geostat
  implicit none
  integer, parameter :: n = 17000
  real(8), allocatable :: x(:), y(:), z(:), rain(:)
  real(8) :: root(nlag), gam(nlag), moment
  integer :: npair(nlag), i
  allocate (x(n), y(n), z(n), rain(n))
  do i = 1, n
    x(i) = 420*modulo(i*0.7548776662466927d0, 1.0d0)
    y(i) = 310*modulo(i*0.5698402909980532d0, 1.0d0)
    z(i) = 1 + 0.8d0*sin(0.021d0*x(i))*cos(0.033d0*y(i))
    rain(i) = 600 + 250*z(i) + 0.4d0*x(i) + mod(37*i, 101)
  end do
  call bin_pairs(x, y, z, rain, npair, root)
  gam = 0
  where (npair > 0) gam = 0.5d0*(root/npair)**4/(0.457d0 + 0.494d0/npair)
  moment = 0
  do i = 1, nlag
    moment = moment + (i - 0.5d0)*width*npair(i)
  end do
  print '(ES20.12)', sum(gam), sum(root), moment
end program variogram
