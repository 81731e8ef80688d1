! Phase separation of a binary alloy: the Cahn-Hilliard equation with variable mobility,
! periodic in x and between walls in y.
! Tuned: the sweeps are fused with the work arrays shrunk to a few columns, and blocks of
! time steps are skewed and pipelined across the threads.
module alloy
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  integer :: nx, ny
  real(dp) :: dt = 0.012_dp, kappa = 0.9_dp
  real(dp), allocatable :: c(:,:)
contains

  subroutine quench(mx, my)
    integer, intent(in) :: mx, my
    integer :: i, j
    nx = mx
    ny = my
    allocate (c(0:nx+1,0:ny+1))
    c = 0
    do j = 1, ny
      do i = 1, nx
        c(i,j) = 0.1_dp + 0.3_dp*(mod(13*(i/3)**2 + 7*(j/3)**2 + (i/3)*(j/3), 101)/100.0_dp - 0.5_dp)
      end do
    end do
  end subroutine quench

  pure real(dp) function mobility(a, b)
    real(dp), intent(in) :: a, b
    mobility = 1 - 0.2_dp*(a + b)**2
  end function mobility

  ! Each step of a block trails the one before by two columns; jb must be at least 2*nb + 2.
  subroutine steps(nstep)
    integer, intent(in) :: nstep
    integer, parameter :: nb = 10, jb = 32
    real(dp), allocatable :: mu(:,:,:), jx(:), jy(:,:)
    integer :: nn, jt, js, n, j, k, nblk, ntil
    nblk = (nstep + nb - 1)/nb
    ntil = (ny + 2*nb)/jb + 1
    c(0,:) = c(nx,:)
    c(nx+1,:) = c(1,:)
    !$omp parallel private(mu, jx, jy, j, k)
    allocate (mu(0:nx+1,0:1,0:nb-1), jx(0:nx), jy(nx,0:nb-1))
    !$omp do ordered(2) schedule(static,1)
    do nn = 1, nblk
      do jt = 1, ntil
        !$omp ordered depend(sink:nn-1,jt) depend(sink:nn-1,jt+1)
        do js = (jt - 1)*jb + 1, jt*jb
          do n = 0, min(nb, nstep - (nn - 1)*nb) - 1
            j = js - 2*n
            if (j < 1 .or. j > ny) cycle
            k = iand(j, 1)
            if (j == 1) then
              call potential(nx, kappa, c(:,1), c(:,1), c(:,2), mu(:,k,n))
              jy(:,n) = 0
            end if
            if (j < ny) then
              call potential(nx, kappa, c(:,j), c(:,j+1), c(:,min(j+2,ny)), mu(:,1-k,n))
            else
              mu(:,1-k,n) = mu(:,k,n)
            end if
            call update(nx, dt, c(:,j), c(:,j+1), mu(:,k,n), mu(:,1-k,n), jx, jy(:,n))
          end do
        end do
        !$omp ordered depend(source)
      end do
    end do
    deallocate (mu, jx, jy)
    !$omp end parallel
  end subroutine steps

  subroutine potential(n, kap, cs, cc, cn, mu)
    integer, value :: n
    real(dp), value :: kap
    real(dp), intent(in) :: cs(0:n+1), cc(0:n+1), cn(0:n+1)
    real(dp), intent(out) :: mu(0:n+1)
    integer :: i
    do i = 1, n
      mu(i) = cc(i)**3 - cc(i) - kap*(cc(i-1) + cc(i+1) + cs(i) + cn(i) - 4*cc(i))
    end do
    mu(0) = mu(n)
    mu(n+1) = mu(1)
  end subroutine potential

  subroutine update(n, h, cc, cn, mu, mun, jx, jy)
    integer, value :: n
    real(dp), value :: h
    real(dp), intent(inout) :: cc(0:n+1), jx(0:n), jy(n)
    real(dp), intent(in) :: cn(0:n+1), mu(0:n+1), mun(0:n+1)
    real(dp) :: f
    integer :: i
    do i = 0, n
      jx(i) = mobility(cc(i), cc(i+1))*(mu(i) - mu(i+1))
    end do
    do i = 1, n
      f = mobility(cc(i), cn(i))*(mu(i) - mun(i))
      cc(i) = cc(i) - h*(jx(i) - jx(i-1) + f - jy(i))
      jy(i) = f
    end do
    cc(0) = cc(n)
    cc(n+1) = cc(1)
  end subroutine update

end module alloy

program spinodal
  use alloy
  implicit none
  real(dp) :: bulk, moment
  integer :: i, j
  call quench(940, 815)
  call steps(600)
  bulk = 0
  moment = 0
  do j = 1, ny
    do i = 1, nx
      bulk = bulk + 0.25_dp*(1 - c(i,j)**2)**2
      moment = moment + (1 + c(i,j))**2*(1 + mod(3*i + 8*j, 31))
    end do
  end do
  print '(es20.12)', bulk, moment
end program spinodal
