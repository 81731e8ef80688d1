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
    ! Strips of gauges are transposed and go through all the iterations in cache.
    integer, parameter :: nv = 32
    real(wp), allocatable :: z(:,:), x(:,:), v(:,:)
    real(wp) :: qq(nv)
    integer :: nt, g, ng, iter, t
    nt = size(y, 1)
    !$omp parallel private(z, x, v, qq, ng)
    allocate (z(nv,nt), x(nv,nt), v(nv,nt), source=0.0_wp)
    !$omp do schedule(dynamic)
    do g = 1, size(y, 2), nv
      ng = min(nv, size(y, 2) - g + 1)
      qq = 1
      qq(1:ng) = q(g:g+ng-1)
      do t = 1, nt
        z(1:ng,t) = y(t,g:g+ng-1)
      end do
      do iter = 1, niter
        call strip(nt, z, noise, qq, x, v)
      end do
      q(g:g+ng-1) = qq(1:ng)
      level(:,g:g+ng-1) = transpose(x(1:ng,:))
    end do
    !$omp end parallel
  end subroutine smooth

  subroutine strip(nt, y, noise, q, level, var)
    integer, parameter :: nv = 32
    integer, intent(in) :: nt
    real(wp), intent(in) :: y(nv,nt), noise(nt)
    real(wp), intent(inout) :: q(nv), level(nv,nt), var(nv,nt)
    real(wp) :: ahead, gain, back, ssq(nv)
    integer :: t, g
    level(:,1) = y(:,1)
    var(:,1) = noise(1)
    do t = 2, nt
      !$omp simd private(ahead, gain)
      do g = 1, nv
        ahead = var(g,t-1) + q(g)
        gain = ahead/(ahead + noise(t))
        level(g,t) = level(g,t-1) + gain*(y(g,t) - level(g,t-1))
        var(g,t) = (1 - gain)*ahead
      end do
    end do
    ssq = 0
    do t = nt - 1, 1, -1
      !$omp simd private(ahead, back)
      do g = 1, nv
        ahead = var(g,t) + q(g)
        back = var(g,t)/ahead
        level(g,t) = level(g,t) + back*(level(g,t+1) - level(g,t))
        var(g,t) = var(g,t) + back**2*(var(g,t+1) - ahead)
        ssq(g) = ssq(g) + ((level(g,t+1) - level(g,t))**2 + var(g,t) + (1 - 2*back)*var(g,t+1))
      end do
    end do
    q = ssq/(nt - 1)
  end subroutine strip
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
