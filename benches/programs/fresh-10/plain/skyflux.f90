! Two-stream solar fluxes in many atmospheric columns by the adding method, summed over spectral bands.
module shortwave
  implicit none
  integer, parameter :: wp = selected_real_kind(12), nlev = 72, nband = 56
  real(wp) :: kgas(nband), kcloud(nband), solar(nband)
contains
  subroutine fluxes(ncol, vapour, cloud, albedo, net)
    integer, intent(in) :: ncol
    real(wp), intent(in) :: vapour(nlev,ncol), cloud(nlev,ncol), albedo(ncol)
    real(wp), intent(out) :: net(0:nlev,ncol)
    real(wp) :: trans(nlev), below(0:nlev), multi(nlev), tabs, tsca, refl, down
    integer :: ib, ic, k
    net = 0
    do ib = 1, nband
      do ic = 1, ncol
        ! albedo of everything below each level, from the ground up
        below(nlev) = albedo(ic)
        do k = nlev, 1, -1
          tabs = kgas(ib)*vapour(k,ic)
          tsca = kcloud(ib)*cloud(k,ic) + 1e-3_wp
          trans(k) = 1/(1 + tabs + tsca)
          refl = tsca*trans(k)
          multi(k) = 1/(1 - refl*below(k))
          below(k-1) = refl + trans(k)**2*below(k)*multi(k)
        end do
        down = solar(ib)
        net(0,ic) = net(0,ic) + down*(1 - below(0))
        do k = 1, nlev
          down = down*trans(k)*multi(k)
          net(k,ic) = net(k,ic) + down*(1 - below(k))
        end do
      end do
    end do
  end subroutine fluxes
end module shortwave

program skyflux
  use shortwave
  implicit none
  integer, parameter :: ncol = 22500
  real(wp), allocatable :: vapour(:,:), cloud(:,:), albedo(:), net(:,:)
  integer :: ib, ic, k
  allocate (vapour(nlev,ncol), cloud(nlev,ncol), albedo(ncol), net(0:nlev,ncol))
  do ib = 1, nband
    kgas(ib) = 2e-4_wp*1.12_wp**ib
    kcloud(ib) = 0.05_wp + 0.002_wp*ib
    solar(ib) = 60*exp(-0.04_wp*ib)
  end do
  do ic = 1, ncol
    albedo(ic) = 0.06_wp + 0.01_wp*mod(ic, 53)
    do k = 1, nlev
      vapour(k,ic) = (real(k, wp)/nlev)**3*(1 + 0.02_wp*mod(7*ic, 41))
      cloud(k,ic) = 0.1_wp*max(0, mod(ic + 3*k, 47) - 36)
    end do
  end do
  call fluxes(ncol, vapour, cloud, albedo, net)
  print '(ES20.12)', sum(net(0,:))/ncol, sum(net(nlev,:))/ncol, sum((net(0:nlev-1,:) - net(1:nlev,:))**2)
end program skyflux
