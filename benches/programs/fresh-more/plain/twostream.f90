! Solar absorption in atmospheric columns: two-stream adding method summed over spectral bands.
module radiation
  implicit none
  integer, parameter :: wp = kind(1.0d0), nlev = 60
contains
  subroutine shortwave(ncol, nband, gas, cld, albedo, heat)
    integer, intent(in) :: ncol, nband
    real(wp), intent(in) :: gas(nlev,ncol), cld(nlev,ncol), albedo(ncol)
    real(wp), intent(out) :: heat(nlev,ncol)
    real(wp) :: r(nlev), t(nlev), den(nlev), alb(nlev+1), dn(nlev+1), kabs, x
    integer :: ib, ic, k
    heat = 0.0_wp
    do ib = 1, nband
      kabs = 0.002_wp*ib
      do ic = 1, ncol
        do k = 1, nlev
          x = 1.0_wp/(1.0_wp + cld(k,ic) + kabs*gas(k,ic))
          r(k) = cld(k,ic)*x
          t(k) = x
        end do
        alb(nlev+1) = albedo(ic)
        do k = nlev, 1, -1
          den(k) = t(k)/(1.0_wp - r(k)*alb(k+1))
          alb(k) = r(k) + t(k)*alb(k+1)*den(k)
        end do
        dn(1) = 1361.0_wp/nband
        do k = 1, nlev
          dn(k+1) = dn(k)*den(k)
          heat(k,ic) = heat(k,ic) + dn(k)*(1.0_wp - alb(k)) - dn(k+1)*(1.0_wp - alb(k+1))
        end do
      end do
    end do
  end subroutine shortwave
end module radiation

program twostream
  use radiation
  implicit none
  integer, parameter :: ncol = 12800
  real(wp), allocatable :: gas(:,:), cld(:,:), albedo(:), heat(:,:)
  integer :: ic, k
  allocate(gas(nlev,ncol), cld(nlev,ncol), albedo(ncol), heat(nlev,ncol))
  do ic = 1, ncol
    albedo(ic) = 0.05_wp + 0.007_wp*mod(ic, 97)
    do k = 1, nlev
      gas(k,ic) = (real(k, wp)/nlev)**2*(0.5_wp + 0.01_wp*mod(ic, 53))
      cld(k,ic) = 0.002_wp + 0.001_wp*mod(ic + 7*k, 41)
    end do
  end do
  call shortwave(ncol, 64, gas, cld, albedo, heat)
  write(*,'(3es20.11)') sum(heat), sum(heat(nlev,:)), heat(30,777)
end program twostream
