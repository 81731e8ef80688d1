! Empirical semivariogram of scattered borehole assays, binned by anisotropic lag.
module geostat
  implicit none
  integer, parameter :: dp = selected_real_kind(14)
  type sample
    real(dp) :: x, y, z, grade
  end type sample
contains
  subroutine semivar(s, width, nlag, gam, npair)
    type(sample), intent(in) :: s(:)
    real(dp), intent(in) :: width
    integer, intent(in) :: nlag
    real(dp), intent(out) :: gam(nlag)
    integer, intent(out) :: npair(nlag)
    integer, parameter :: nb = 512
    real(dp), allocatable :: x(:), y(:), z(:), g(:)
    real(dp) :: d(nb), h(0:nlag,4)
    integer :: cnt(0:nlag,4), bin(nb), i, j, l, j0, m, n
    n = size(s)
    x = s%x; y = s%y; z = s%z; g = s%grade
    h = 0.0_dp
    cnt = 0
    !$omp parallel do schedule(dynamic,32) private(j, l, j0, m, d, bin) reduction(+:h,cnt)
    do i = 1, n - 1
      do j0 = i, n - 1, nb
        m = min(nb, n - j0)
        !$omp simd
        do j = 1, m
          bin(j) = min(nlag, int(sqrt((x(i) - x(j0+j))**2 + (y(i) - y(j0+j))**2 + 4.0_dp*(z(i) - z(j0+j))**2) / width))
          d(j) = (g(i) - g(j0+j))**2
        end do
        do j = 0, m - 4, 4
          l = bin(j+1); cnt(l,1) = cnt(l,1) + 1; h(l,1) = h(l,1) + d(j+1)
          l = bin(j+2); cnt(l,2) = cnt(l,2) + 1; h(l,2) = h(l,2) + d(j+2)
          l = bin(j+3); cnt(l,3) = cnt(l,3) + 1; h(l,3) = h(l,3) + d(j+3)
          l = bin(j+4); cnt(l,4) = cnt(l,4) + 1; h(l,4) = h(l,4) + d(j+4)
        end do
        do j = m - mod(m, 4) + 1, m
          l = bin(j); cnt(l,1) = cnt(l,1) + 1; h(l,1) = h(l,1) + d(j)
        end do
      end do
    end do
    gam = sum(h(0:nlag-1,:), 2)
    npair = sum(cnt(0:nlag-1,:), 2)
    where (npair > 0) gam = gam / (2*npair)
  end subroutine semivar
end module geostat

program variogram
  use geostat
  implicit none
  integer, parameter :: n = 17000, nlag = 120
  type(sample), allocatable :: s(:)
  real(dp) :: gam(nlag)
  integer :: npair(nlag), i
  allocate(s(n))
  do i = 1, n
    s(i)%x = mod(i*7919, 10007) / 8.0_dp
    s(i)%y = mod(i*3571, 9973) / 8.0_dp
    s(i)%z = mod(i*613, 1201) / 8.0_dp
    s(i)%grade = 2.0_dp + sin(0.01_dp*s(i)%x)*cos(0.007_dp*s(i)%y) + 0.002_dp*s(i)%z
  end do
  call semivar(s, 11.3_dp, nlag, gam, npair)
  print '(3es22.13)', sum(gam), gam(10), sum(real(npair, dp)*[(i, i = 1, nlag)])
end program variogram
