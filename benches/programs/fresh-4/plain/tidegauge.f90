! Mean sea level at many tide gauges from noisy records: a Kalman filter forwards and
! a smoother backwards in time, with the process noise refitted by EM iterations.
module smoothing
  implicit none
  integer, parameter :: wp = selected_real_kind(12)
contains
  subroutine smooth(y, noise, q, level, niter)
    real(wp), intent(in) :: y(:,:), noise(:)
    real(wp), intent(inout) :: q(:)
    real(wp), intent(out) :: level(:,:)
    integer, intent(in) :: niter
    real(wp), allocatable :: var(:,:)
    real(wp) :: ahead, gain, back, ssq
    integer :: nt, t, g, iter
    nt = size(y, 1)
    allocate (var(nt,size(y,2)))
    do iter = 1, niter
      do g = 1, size(y, 2)
        level(1,g) = y(1,g)
        var(1,g) = noise(1)
        do t = 2, nt
          ahead = var(t-1,g) + q(g)
          gain = ahead/(ahead + noise(t))
          level(t,g) = level(t-1,g) + gain*(y(t,g) - level(t-1,g))
          var(t,g) = (1 - gain)*ahead
        end do
      end do
      do g = 1, size(y, 2)
        ssq = 0
        do t = nt - 1, 1, -1
          ahead = var(t,g) + q(g)
          back = var(t,g)/ahead
          level(t,g) = level(t,g) + back*(level(t+1,g) - level(t,g))
          var(t,g) = var(t,g) + back**2*(var(t+1,g) - ahead)
          ssq = ssq + (level(t+1,g) - level(t,g))**2 + var(t,g) + (1 - 2*back)*var(t+1,g)
        end do
        q(g) = ssq/(nt - 1)
      end do
    end do
  end subroutine smooth
end module smoothing

program tidegauge
  use smoothing
  implicit none
  integer, parameter :: nmonth = 840, ngauge = 1150
  real(wp), allocatable :: y(:,:), level(:,:), noise(:), q(:)
  real(wp) :: chk
  integer :: t, g
  allocate (y(nmonth,ngauge), level(nmonth,ngauge), noise(nmonth), q(ngauge))
  do t = 1, nmonth
    noise(t) = 30 + 4*mod(t, 12) + 2000.0_wp/(t + 40)
  end do
  do g = 1, ngauge
    q(g) = 1 + 0.1_wp*mod(g, 9)
    do t = 1, nmonth
      y(t,g) = 100 + 0.02_wp*t*mod(g, 7) + 3*mod((t + g)/30, 8) + 0.2_wp*mod(t*(t + g), 101)
    end do
  end do
  call smooth(y, noise, q, level, 42)
  chk = 0
  do g = 1, ngauge
    do t = 1, nmonth
      chk = chk + (level(t,g) - y(t,g))**2*(1 + mod(t + 3*g, 17))
    end do
  end do
  print '(ES20.12)', chk, sum(q), sum(level(nmonth,:))
end program tidegauge
