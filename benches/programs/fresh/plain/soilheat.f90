! Implicit heat conduction in land-surface soil columns with temperature-dependent conductivity.
module soil_mod
  implicit none
  integer, parameter :: r8 = kind(0d0), nlev = 40
  real(r8), allocatable :: tsoi(:,:), wet(:,:), tair(:)
  real(r8) :: dz(nlev)
contains
  subroutine soil_step(ncol, dt, forcing)
    integer, intent(in) :: ncol
    real(r8), intent(in) :: dt, forcing
    real(r8) :: g(0:nlev), e(0:nlev), f(0:nlev), cap, den
    integer :: c, k
    do c = 1, ncol
      g(0) = 15._r8
      do k = 1, nlev - 1
        g(k) = (0.4_r8 + wet(k,c) + 0.001_r8*(tsoi(k,c) + tsoi(k+1,c))) / (0.5_r8*(dz(k) + dz(k+1)))
      end do
      g(nlev) = 0._r8
      e(0) = 0._r8
      f(0) = tair(c) + forcing
      do k = 1, nlev
        cap = (1.2e6_r8 + 4.2e6_r8*wet(k,c)) * dz(k) / dt
        den = 1._r8 / (cap + g(k) + g(k-1)*(1._r8 - e(k-1)))
        e(k) = g(k) * den
        f(k) = (cap*tsoi(k,c) + g(k-1)*f(k-1)) * den
      end do
      tsoi(nlev,c) = f(nlev)
      do k = nlev - 1, 1, -1
        tsoi(k,c) = f(k) + e(k)*tsoi(k+1,c)
      end do
    end do
  end subroutine soil_step
end module soil_mod

program soilheat
  use soil_mod
  implicit none
  integer :: ncol, c, k, n
  real(r8) :: skin
  ncol = 12000
  allocate(tsoi(nlev,ncol), wet(nlev,ncol), tair(ncol))
  do k = 1, nlev
    dz(k) = 0.02_r8 + 0.005_r8*k
  end do
  do c = 1, ncol
    tair(c) = 275._r8 + 0.1_r8*mod(7*c, 251)
    do k = 1, nlev
      tsoi(k,c) = 283._r8 + 0.05_r8*k
      wet(k,c) = 0.1_r8 + 0.003_r8*mod(c + 5*k, 101)
    end do
  end do
  skin = 0._r8
  do n = 1, 144
    call soil_step(ncol, 1800._r8, 8._r8*sin(0.1309_r8*n))
    skin = skin + sum(tsoi(1,:)) / ncol
  end do
  write(*,'(3es22.13)') skin, sum((tsoi - 283._r8)**2), tsoi(10,ncol/2)
end program soilheat
