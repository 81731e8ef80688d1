! Grey thermal radiation with scattering clouds in many atmospheric columns, by the adding
! method; the surface temperatures are coupled through their global mean.
module radiation_mod
  implicit none
  integer, parameter :: rk = selected_real_kind(12)
  real(rk), parameter :: sigma = 5.67e-8_rk, emiss = 0.96_rk

  type atmosphere
    integer :: nlev, ncol
    real(rk), allocatable :: temp(:,:), tau(:,:), ssa(:,:)   ! (level, column), level 1 at the top
    real(rk), allocatable :: tsurf(:), solar(:), olr(:)
  end type atmosphere

contains

  subroutine radiate(atm, dt)
    type(atmosphere), intent(inout) :: atm
    real(rk), intent(in) :: dt
    real(rk), dimension(atm%nlev) :: refl, trans, emit, denom
    real(rk), dimension(atm%nlev+1) :: albedo, source, up, down
    real(rk) :: tmean, back, absorb, f
    integer :: ic, k, nl

    nl = atm%nlev
    tmean = sum(atm%tsurf)/atm%ncol
    do ic = 1, atm%ncol
      do k = 1, nl
        back = 0.4_rk*atm%ssa(k,ic)*atm%tau(k,ic)
        absorb = 1.66_rk*(1 - atm%ssa(k,ic))*atm%tau(k,ic)
        f = 1/(1 + back + absorb)
        refl(k) = back*f
        trans(k) = f
        emit(k) = absorb*f*sigma*atm%temp(k,ic)**4
      end do

      ! albedo and upward emission of everything below each interface
      albedo(nl+1) = 1 - emiss
      source(nl+1) = emiss*sigma*atm%tsurf(ic)**4
      do k = nl, 1, -1
        denom(k) = 1/(1 - albedo(k+1)*refl(k))
        albedo(k) = refl(k) + trans(k)**2*albedo(k+1)*denom(k)
        source(k) = emit(k) + trans(k)*(source(k+1) + albedo(k+1)*emit(k))*denom(k)
      end do

      down(1) = 0
      up(1) = source(1)
      do k = 1, nl
        down(k+1) = (trans(k)*down(k) + refl(k)*source(k+1) + emit(k))*denom(k)
        up(k+1) = albedo(k+1)*down(k+1) + source(k+1)
      end do

      do k = 1, nl
        atm%temp(k,ic) = atm%temp(k,ic) + dt*(up(k+1) - up(k) + down(k) - down(k+1))
      end do
      atm%tsurf(ic) = atm%tsurf(ic) &
        + 0.05_rk*dt*(atm%solar(ic) + down(nl+1) - up(nl+1) + 3.8_rk*(tmean - atm%tsurf(ic)))
      atm%olr(ic) = up(1)
    end do
  end subroutine radiate

end module radiation_mod

program radcol
  use radiation_mod
  implicit none
  integer, parameter :: nlev = 91, ncol = 7300, nstep = 180
  type(atmosphere) :: atm
  real(rk) :: p, slat, tsum
  integer :: ic, k, istep

  atm%nlev = nlev
  atm%ncol = ncol
  allocate (atm%temp(nlev,ncol), atm%tau(nlev,ncol), atm%ssa(nlev,ncol))
  allocate (atm%tsurf(ncol), atm%solar(ncol), atm%olr(ncol))
  do ic = 1, ncol
    slat = (2*ic - 1.0_rk)/ncol - 1
    atm%tsurf(ic) = 301 - 42*slat**2
    atm%solar(ic) = 300 - 175*slat**2
    do k = 1, nlev
      p = (k - 0.5_rk)/nlev
      atm%temp(k,ic) = atm%tsurf(ic) - 75*(1 - p)
      atm%tau(k,ic) = (0.3_rk + 3*p**2*(1 - 0.7_rk*slat**2))/nlev
      atm%ssa(k,ic) = 0.02_rk
      if (mod(k/4 + 3*ic, 17) == 0) then
        atm%tau(k,ic) = atm%tau(k,ic) + 0.25_rk
        atm%ssa(k,ic) = 0.55_rk
      end if
    end do
  end do

  do istep = 1, nstep
    call radiate(atm, 0.04_rk)
  end do

  tsum = 0
  do ic = 1, ncol
    do k = 1, nlev
      tsum = tsum + (atm%temp(k,ic) - 200)**2*(1 + mod(k + 5*ic, 11))
    end do
  end do
  write (*, '(es20.12)') tsum, sum(atm%tsurf), sum(atm%olr**2)
end program radcol
