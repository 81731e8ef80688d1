! Mean squared displacement and non-Gaussian parameter of diffusing tracers, averaged over time origins.
module analysis
  implicit none
  type trajectory
    real(8), allocatable :: x(:,:), y(:,:), z(:,:)   ! (tracer, frame)
  end type trajectory
contains
  subroutine moments(tr, m2, m4)
    type(trajectory), intent(in) :: tr
    real(8), intent(out) :: m2(:), m4(:)
    integer :: lag, a, na, nt, nlag, half
    na = size(tr%x, 1)
    nt = size(tr%x, 2)
    nlag = size(m2)
    block
      real(8) :: s2(nlag), s4(nlag), w(0:24*nt+7)
      s2 = 0
      s4 = 0
      !$omp parallel do collapse(2) schedule(dynamic) reduction(+:s2, s4) private(w)
      do a = 1, na, 8
        do half = 0, 1
          call group(na, nt, nlag, a, min(8, na - a + 1), half, tr%x, tr%y, tr%z, s2, s4, w(modulo(-loc(w)/8, 8_8)))
        end do
      end do
      do lag = 1, nlag
        m2(lag) = s2(lag)/(na*(nt - lag))
        m4(lag) = s4(lag)/(na*(nt - lag))
      end do
    end block
  end subroutine moments

  ! Eight tracers packed together, six lags at a time; every other block of lags.
  subroutine group(na, nt, nlag, a, nl, half, x, y, z, s2, s4, w)
    integer, value :: na, nt, nlag, a, nl, half
    real(8), intent(in) :: x(na,nt), y(na,nt), z(na,nt)
    real(8), intent(inout) :: s2(nlag), s4(nlag)
    real(8) :: w(8,3,nt), p(8,0:5), q(8,0:5), r2
    integer :: t, lag, l, k
    if (nl < 8) w = 0
    do t = 1, nt
      w(1:nl,1,t) = x(a:a+nl-1,t)
      w(1:nl,2,t) = y(a:a+nl-1,t)
      w(1:nl,3,t) = z(a:a+nl-1,t)
    end do
    do lag = 1 + 6*half, nlag, 12
      p = 0
      q = 0
      do t = 1, nt - lag - 5
        !$omp simd private(r2)
        do l = 1, 8
          r2 = (w(l,1,t+lag) - w(l,1,t))**2 + (w(l,2,t+lag) - w(l,2,t))**2 + (w(l,3,t+lag) - w(l,3,t))**2
          p(l,0) = p(l,0) + r2
          q(l,0) = q(l,0) + r2**2
          r2 = (w(l,1,t+lag+1) - w(l,1,t))**2 + (w(l,2,t+lag+1) - w(l,2,t))**2 + (w(l,3,t+lag+1) - w(l,3,t))**2
          p(l,1) = p(l,1) + r2
          q(l,1) = q(l,1) + r2**2
          r2 = (w(l,1,t+lag+2) - w(l,1,t))**2 + (w(l,2,t+lag+2) - w(l,2,t))**2 + (w(l,3,t+lag+2) - w(l,3,t))**2
          p(l,2) = p(l,2) + r2
          q(l,2) = q(l,2) + r2**2
          r2 = (w(l,1,t+lag+3) - w(l,1,t))**2 + (w(l,2,t+lag+3) - w(l,2,t))**2 + (w(l,3,t+lag+3) - w(l,3,t))**2
          p(l,3) = p(l,3) + r2
          q(l,3) = q(l,3) + r2**2
          r2 = (w(l,1,t+lag+4) - w(l,1,t))**2 + (w(l,2,t+lag+4) - w(l,2,t))**2 + (w(l,3,t+lag+4) - w(l,3,t))**2
          p(l,4) = p(l,4) + r2
          q(l,4) = q(l,4) + r2**2
          r2 = (w(l,1,t+lag+5) - w(l,1,t))**2 + (w(l,2,t+lag+5) - w(l,2,t))**2 + (w(l,3,t+lag+5) - w(l,3,t))**2
          p(l,5) = p(l,5) + r2
          q(l,5) = q(l,5) + r2**2
        end do
      end do
      do k = 0, min(5, nlag - lag)
        s2(lag+k) = s2(lag+k) + sum(p(:,k))
        s4(lag+k) = s4(lag+k) + sum(q(:,k))
        do t = max(1, nt - lag - 4), nt - lag - k
          do l = 1, 8
            r2 = sum((w(l,:,t+lag+k) - w(l,:,t))**2)
            s2(lag+k) = s2(lag+k) + r2
            s4(lag+k) = s4(lag+k) + r2**2
          end do
        end do
      end do
    end do
  end subroutine group
end module analysis

program tracers
  use analysis
  implicit none
  integer, parameter :: na = 150, nt = 3000, nlag = 1200
  type(trajectory) :: tr
  real(8) :: m2(nlag), m4(nlag)
  integer :: a, t, seed
  allocate (tr%x(na,nt), tr%y(na,nt), tr%z(na,nt))
  tr%x(:,1) = 0
  tr%y(:,1) = 0
  tr%z(:,1) = 0
  seed = 1
  do t = 2, nt
    do a = 1, na
      seed = mod(1366*seed + 150889, 714025)
      tr%x(a,t) = tr%x(a,t-1) + 0.01d0*(mod(seed, 101) - 50)
      tr%y(a,t) = tr%y(a,t-1) + 0.01d0*(mod(seed, 103) - 51)
      tr%z(a,t) = tr%z(a,t-1) + 0.01d0*(mod(seed, 107) - 53)
    end do
  end do
  call moments(tr, m2, m4)
  print '(ES20.12)', sum(m2), sum(0.6d0*m4/m2**2)
end program tracers
