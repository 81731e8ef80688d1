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
    real(8) :: r2
    integer :: lag, t, a, na, nt
    na = size(tr%x, 1)
    nt = size(tr%x, 2)
    do lag = 1, size(m2)
      m2(lag) = 0
      m4(lag) = 0
      do t = 1, nt - lag
        do a = 1, na
          r2 = (tr%x(a,t+lag) - tr%x(a,t))**2 + (tr%y(a,t+lag) - tr%y(a,t))**2 &
             + (tr%z(a,t+lag) - tr%z(a,t))**2
          m2(lag) = m2(lag) + r2
          m4(lag) = m4(lag) + r2**2
        end do
      end do
      m2(lag) = m2(lag)/(na*(nt - lag))
      m4(lag) = m4(lag)/(na*(nt - lag))
    end do
  end subroutine moments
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
