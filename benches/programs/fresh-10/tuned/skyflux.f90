! Two-stream solar fluxes in many atmospheric columns by the adding method, summed over spectral bands.
! Tuned: columns blocked by 16 into transposed temporaries, bands inside the block, SIMD across columns, threads.
module shortwave
  implicit none
  integer, parameter :: wp = selected_real_kind(12), nlev = 72, nband = 56
  real(wp) :: kgas(nband), kcloud(nband), solar(nband)
contains
  subroutine fluxes(ncol, vapour, cloud, albedo, net)
    integer, intent(in) :: ncol
    real(wp), intent(in) :: vapour(nlev,ncol), cloud(nlev,ncol), albedo(ncol)
    real(wp), intent(out) :: net(0:nlev,ncol)
    integer, parameter :: nb = 16
    real(wp) :: pass(nb,nlev), below(nb,0:nlev), v(nb,nlev), c(nb,nlev), acc(nb,0:nlev), down(nb)
    real(wp) :: tabs, tsca, refl, trans, multi
    integer :: ib, ic, k, l, c0
    !$omp parallel do schedule(dynamic,8) private(pass, below, v, c, acc, down, ic)
    do c0 = 0, ncol - 1, nb
      do l = 1, nb
        ic = min(c0 + l, ncol)
        v(l,:) = vapour(:,ic)
        c(l,:) = cloud(:,ic)
        below(l,nlev) = albedo(ic)
      end do
      acc = 0
      do ib = 1, nband
        do k = nlev, 1, -1
          !$omp simd private(tabs, tsca, refl, trans, multi)
          do l = 1, nb
            tabs = kgas(ib)*v(l,k)
            tsca = kcloud(ib)*c(l,k) + 1e-3_wp
            trans = 1/(1 + tabs + tsca)
            refl = tsca*trans
            multi = 1/(1 - refl*below(l,k))
            below(l,k-1) = refl + trans**2*below(l,k)*multi
            pass(l,k) = trans*multi
          end do
        end do
        down = solar(ib)
        acc(:,0) = acc(:,0) + down*(1 - below(:,0))
        do k = 1, nlev
          !$omp simd
          do l = 1, nb
            down(l) = down(l)*pass(l,k)
            acc(l,k) = acc(l,k) + down(l)*(1 - below(l,k))
          end do
        end do
      end do
      do l = 1, min(nb, ncol - c0)
        net(:,c0+l) = acc(l,:)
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
