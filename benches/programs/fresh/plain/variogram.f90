! Empirical semivariogram of scattered borehole assays, binned by anisotropic lag.
module geostat
  implicit none
  integer, parameter :: dp = selected_real_kind(14)
  type sample
    real(dp) :: x, y, z, grade
  end type sample
contains
  pure function lag(a, b) result(h)
    type(sample), intent(in) :: a, b
    real(dp) :: h
    h = sqrt((a%x - b%x)**2 + (a%y - b%y)**2 + 4.0_dp*(a%z - b%z)**2)
  end function lag

  subroutine semivar(s, width, nlag, gam, npair)
    type(sample), intent(in) :: s(:)
    real(dp), intent(in) :: width
    integer, intent(in) :: nlag
    real(dp), intent(out) :: gam(nlag)
    integer, intent(out) :: npair(nlag)
    integer :: i, j, l
    gam = 0.0_dp
    npair = 0
    do i = 1, size(s) - 1
      do j = i + 1, size(s)
        l = int(lag(s(i), s(j)) / width) + 1
        if (l <= nlag) then
          npair(l) = npair(l) + 1
          gam(l) = gam(l) + (s(i)%grade - s(j)%grade)**2
        end if
      end do
    end do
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
