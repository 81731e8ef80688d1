! Viscoplastic loading of a polycrystal: every crystal takes the same strain rate and relaxes
! its stress by power-law slip on twelve systems, which harden as they slip.
! Tuned: blocks of crystals run in parallel with the time loop inside, in transposed work arrays,
! and the short loops are unrolled or moved outside vector loops over the block.
module polycrystal
  implicit none
  integer, parameter :: rk = selected_real_kind(15), nsys = 12
  real(rk), parameter :: rate0 = 1e-3_rk, hard0 = 400.0_rk, tausat = 150.0_rk
  real(rk) :: schmid(6,nsys), stiff(6,6)
  real(rk), allocatable :: stress(:,:), loading(:,:), strength(:), slipped(:)
contains
  subroutine setup(ncry)
    integer, intent(in) :: ncry
    real(rk) :: n(3), b(3), sg(3,4)
    integer :: p, d, c, k
    sg = reshape([1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1], [3, 4])
    do p = 1, 4
      do d = 1, 3
        n = sg(:,p)/sqrt(3.0_rk)
        b = sg(:,p)*cshift([0, 1, -1], d)/sqrt(2.0_rk)
        schmid(:,3*(p-1)+d) = [n*b, n(2)*b(3) + n(3)*b(2), n(1)*b(3) + n(3)*b(1), n(1)*b(2) + n(2)*b(1)]
      end do
    end do
    stiff = 0
    stiff(1:3,1:3) = 121e3_rk
    do k = 1, 3
      stiff(k,k) = 168e3_rk
      stiff(k+3,k+3) = 75e3_rk
    end do
    allocate (stress(6,ncry), loading(6,ncry), strength(ncry), slipped(ncry))
    do c = 1, ncry
      ! tension along n, in the axes of the crystal
      n = [cos(2.4_rk*c), sin(2.4_rk*c), 3.0_rk*c/ncry]
      n = n/norm2(n)
      loading(:,c) = 1e-3_rk*[1.5_rk*n*n - 0.5_rk, 3*n(2)*n(3), 3*n(1)*n(3), 3*n(1)*n(2)]
      strength(c) = 55 + mod(c, 21)
    end do
    stress = 0
    slipped = 0
  end subroutine setup

  subroutine increments(nstep, dt, work)
    integer, intent(in) :: nstep
    real(rk), value :: dt
    real(rk), intent(inout) :: work
    integer, parameter :: nb = 32
    real(rk) :: sig(nb,6), load(nb,6), de(nb,6), gdot(nb,nsys), g(nb), rg(nb), total(nb), acc(nb), w(nb), tau, t
    integer :: c0, c, n, l, s, i, j, step
    !$omp parallel do schedule(dynamic,8) private(sig, load, de, gdot, g, rg, total, acc, w, tau, t, c, n) &
    !$omp firstprivate(dt) reduction(+:work)
    do c0 = 0, size(strength) - 1, nb
      n = min(nb, size(strength) - c0)
      do l = 1, nb
        c = c0 + min(l, n)
        sig(l,:) = stress(:,c)
        load(l,:) = loading(:,c)
        g(l) = strength(c)
        acc(l) = slipped(c)
      end do
      w = 0
      do step = 1, nstep
        rg = 1/g
        total = 0
        do s = 1, nsys
          !$omp simd private(tau)
          do l = 1, nb
            tau = schmid(1,s)*sig(l,1) + schmid(2,s)*sig(l,2) + schmid(3,s)*sig(l,3) &
                + schmid(4,s)*sig(l,4) + schmid(5,s)*sig(l,5) + schmid(6,s)*sig(l,6)
            gdot(l,s) = rate0*(tau*rg(l))**7
            total(l) = total(l) + abs(gdot(l,s))
            w(l) = w(l) + tau*gdot(l,s)
          end do
        end do
        do i = 1, 6
          !$omp simd private(t)
          do l = 1, nb
            t = load(l,i)
            do s = 1, nsys
              t = t - schmid(i,s)*gdot(l,s)
            end do
            de(l,i) = t
          end do
        end do
        do i = 1, 6
          !$omp simd private(t)
          do l = 1, nb
            t = sig(l,i)
            do j = 1, 6
              t = t + dt*stiff(i,j)*de(l,j)
            end do
            sig(l,i) = t
          end do
        end do
        g = g + dt*hard0*(1 - g/tausat)*total
        acc = acc + dt*total
      end do
      do l = 1, n
        stress(:,c0+l) = sig(l,:)
        strength(c0+l) = g(l)
        slipped(c0+l) = acc(l)
        work = work + dt*w(l)
      end do
    end do
  end subroutine increments
end module polycrystal

program tension
  use polycrystal
  implicit none
  real(rk) :: work
  call setup(45007)
  work = 0
  call increments(600, 0.01_rk, work)
  print '(es20.12)', work, sum(stress**2), sum(strength), sum(slipped)
end program tension
