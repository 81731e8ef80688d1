! Grey thermal radiation with scattering clouds in many atmospheric columns, by the adding
! method; the surface temperatures are coupled through their global mean.
! Tuned: blocks of columns run in parallel, copied into transposed work arrays so that the
! vertical recurrences vectorize across the columns; the layer loops are fused into them.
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
    real(rk) :: tmean
    integer :: ic

    tmean = sum(atm%tsurf)/atm%ncol
    !$omp parallel do
    do ic = 1, atm%ncol, 16
      call radiate_block(atm%nlev, min(16, atm%ncol - ic + 1), dt, tmean, atm%temp(:,ic:), atm%tau(:,ic:), &
                         atm%ssa(:,ic:), atm%tsurf(ic:), atm%solar(ic:), atm%olr(ic:))
    end do
  end subroutine radiate

  subroutine radiate_block(nl, nc, dt, tmean, temp, tau, ssa, tsurf, solar, olr)
    integer, value :: nl, nc
    real(rk), value :: dt, tmean
    real(rk), intent(inout) :: temp(nl,nc), tsurf(nc), olr(nc)
    real(rk), intent(in) :: tau(nl,nc), ssa(nl,nc), solar(nc)
    real(rk), dimension(16,nl) :: refl, trans, emit, denom, heat
    real(rk) :: albedo(16,nl+1), source(16,nl+1), up(16), down(16), back, absorb, f, dn, un
    integer :: l, k

    do l = 1, nc
      albedo(l,nl+1) = 1 - emiss
      source(l,nl+1) = emiss*sigma*tsurf(l)**4
    end do
    do k = nl, 1, -1
      !$omp simd simdlen(8) private(back, absorb, f)
      do l = 1, nc
        back = 0.4_rk*ssa(k,l)*tau(k,l)
        absorb = 1.66_rk*(1 - ssa(k,l))*tau(k,l)
        f = 1/(1 + back + absorb)
        refl(l,k) = back*f
        trans(l,k) = f
        emit(l,k) = absorb*f*sigma*temp(k,l)**4
        denom(l,k) = 1/(1 - albedo(l,k+1)*refl(l,k))
        albedo(l,k) = refl(l,k) + f**2*albedo(l,k+1)*denom(l,k)
        source(l,k) = emit(l,k) + f*(source(l,k+1) + albedo(l,k+1)*emit(l,k))*denom(l,k)
      end do
    end do
    do l = 1, nc
      down(l) = 0
      up(l) = source(l,1)
      olr(l) = up(l)
    end do
    do k = 1, nl
      !$omp simd simdlen(8) private(dn, un)
      do l = 1, nc
        dn = (trans(l,k)*down(l) + refl(l,k)*source(l,k+1) + emit(l,k))*denom(l,k)
        un = albedo(l,k+1)*dn + source(l,k+1)
        heat(l,k) = un - up(l) + down(l) - dn
        down(l) = dn
        up(l) = un
      end do
    end do
    do l = 1, nc
      do k = 1, nl
        temp(k,l) = temp(k,l) + dt*heat(l,k)
      end do
      tsurf(l) = tsurf(l) + 0.05_rk*dt*(solar(l) + down(l) - up(l) + 3.8_rk*(tmean - tsurf(l)))
    end do
  end subroutine radiate_block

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
