! Fits a GARCH(1,1) volatility model with variance targeting to the daily returns
! of every asset of a portfolio, by damped scoring iterations.
! Tuned: sixteen assets are filtered together from a transposed work array, through all
! iterations while it is in cache; the groups run in parallel.
module volatility
  implicit none
  integer, parameter :: rk = selected_real_kind(14)

  type garch_model
    real(rk) :: alpha = 0.05_rk, beta = 0.85_rk
    real(rk) :: longrun = 0, forecast = 0
  end type garch_model

contains

  subroutine simulate(ret)
    real(rk), intent(out) :: ret(:,:)
    real(rk) :: a, b, h, z
    integer :: asset, day, state
    !$omp parallel do private(a, b, h, z, state)
    do asset = 1, size(ret, 2)
      a = 0.08_rk + 0.01_rk*mod(asset, 7)
      b = 0.76_rk + 0.01_rk*mod(asset, 9)
      h = 1
      state = 97*asset
      do day = 1, size(ret, 1)
        state = iand(1021*state + 221591, 1048575)
        z = state/524288.0_rk - 1
        ret(day,asset) = sqrt(h)*z*(1 + 1.15_rk*z*z)
        h = (1 - a - b) + a*ret(day,asset)**2 + b*h
      end do
    end do
  end subroutine simulate

  subroutine fit(ret, m, niter)
    real(rk), intent(in) :: ret(:,:)
    type(garch_model), intent(inout) :: m(:)
    integer, intent(in) :: niter
    integer, parameter :: nl = 16
    real(rk) :: r2(nl,size(ret, 1)), w, e
    real(rk), dimension(nl) :: alpha, beta, longrun, omega, h, dha, dhb, ga, gb, faa, fab, fbb, det
    integer :: t, l, n, iter, col(nl)
    n = size(m)
    col = [(min(l, n), l = 1, nl)]
    longrun = 0
    do t = 1, size(ret, 1)
      r2(:,t) = ret(t,col)**2
      longrun = longrun + r2(:,t)
    end do
    longrun = longrun/size(ret, 1)
    alpha = m(col)%alpha
    beta = m(col)%beta
    do iter = 1, niter
      omega = longrun*(1 - alpha - beta)
      h = longrun
      dha = 0; dhb = 0
      ga = 0; gb = 0
      faa = 0; fab = 0; fbb = 0
      do t = 1, size(ret, 1)
        !$omp simd private(w, e)
        do l = 1, nl
          w = 1/h(l)
          e = r2(l,t)*w - 1
          ga(l) = ga(l) + e*(dha(l)*w)
          gb(l) = gb(l) + e*(dhb(l)*w)
          faa(l) = faa(l) + (dha(l)*w)**2
          fab(l) = fab(l) + (dha(l)*w)*(dhb(l)*w)
          fbb(l) = fbb(l) + (dhb(l)*w)**2
          dha(l) = r2(l,t) - longrun(l) + beta(l)*dha(l)
          dhb(l) = h(l) - longrun(l) + beta(l)*dhb(l)
          h(l) = omega(l) + alpha(l)*r2(l,t) + beta(l)*h(l)
        end do
      end do
      det = faa*fbb - fab**2
      alpha = min(max(alpha + 0.2_rk*(fbb*ga - fab*gb)/det, 0.01_rk), 0.3_rk)
      beta = min(max(beta + 0.2_rk*(faa*gb - fab*ga)/det, 0.3_rk), 0.99_rk - alpha)
    end do
    do l = 1, n
      m(l) = garch_model(alpha(l), beta(l), longrun(l), h(l))
    end do
  end subroutine fit

end module volatility

program garch
  use volatility
  implicit none
  integer, parameter :: ndays = 2520, nassets = 1850, niter = 90
  real(rk), allocatable :: ret(:,:)
  type(garch_model), allocatable :: model(:)
  integer :: asset, last

  allocate (ret(ndays,nassets), model(nassets))
  call simulate(ret)
  !$omp parallel do schedule(dynamic) private(last)
  do asset = 1, nassets, 16
    last = min(asset + 15, nassets)
    call fit(ret(:,asset:last), model(asset:last), niter)
  end do

  print '(a,es20.12)', 'mean alpha   ', sum(model%alpha)/nassets
  print '(a,es20.12)', 'mean beta    ', sum(model%beta)/nassets
  print '(a,es20.12)', 'mean forecast', sum(sqrt(model%forecast))/nassets
end program garch
