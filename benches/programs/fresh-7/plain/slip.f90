! Viscoplastic loading of a polycrystal: every crystal takes the same strain rate and relaxes
! its stress by power-law slip on twelve systems, which harden as they slip.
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

  subroutine increment(dt, work)
    real(rk), intent(in) :: dt
    real(rk), intent(inout) :: work
    real(rk) :: tau, gdot(nsys), de(6), total, rg, power
    integer :: c, s, i, j
    do c = 1, size(strength)
      rg = 1/strength(c)
      total = 0
      power = 0
      do s = 1, nsys
        tau = 0
        do i = 1, 6
          tau = tau + schmid(i,s)*stress(i,c)
        end do
        gdot(s) = rate0*(tau*rg)**7
        total = total + abs(gdot(s))
        power = power + tau*gdot(s)
      end do
      do i = 1, 6
        de(i) = loading(i,c)
        do s = 1, nsys
          de(i) = de(i) - schmid(i,s)*gdot(s)
        end do
      end do
      do i = 1, 6
        do j = 1, 6
          stress(i,c) = stress(i,c) + dt*stiff(i,j)*de(j)
        end do
      end do
      strength(c) = strength(c) + dt*hard0*(1 - strength(c)/tausat)*total
      slipped(c) = slipped(c) + dt*total
      work = work + dt*power
    end do
  end subroutine increment
end module polycrystal

program tension
  use polycrystal
  implicit none
  real(rk) :: work
  integer :: step
  call setup(45007)
  work = 0
  do step = 1, 600
    call increment(0.01_rk, work)
  end do
  print '(es20.12)', work, sum(stress**2), sum(strength), sum(slipped)
end program tension
