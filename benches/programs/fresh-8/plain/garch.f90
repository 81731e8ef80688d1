! Fits a GARCH(1,1) volatility model with variance targeting to the daily returns
! of every asset of a portfolio, by damped scoring iterations.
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

  subroutine improve(r, m)
    real(rk), intent(in) :: r(:)
    type(garch_model), intent(inout) :: m
    real(rk) :: h, dha, dhb, w, e, ga, gb, faa, fab, fbb, det
    integer :: t
    h = m%longrun
    dha = 0; dhb = 0
    ga = 0; gb = 0
    faa = 0; fab = 0; fbb = 0
    do t = 1, size(r)
      w = 1/h
      e = r(t)**2*w - 1
      ga = ga + e*(dha*w)
      gb = gb + e*(dhb*w)
      faa = faa + (dha*w)**2
      fab = fab + (dha*w)*(dhb*w)
      fbb = fbb + (dhb*w)**2
      dha = r(t)**2 - m%longrun + m%beta*dha
      dhb = h - m%longrun + m%beta*dhb
      h = m%longrun*(1 - m%alpha - m%beta) + m%alpha*r(t)**2 + m%beta*h
    end do
    m%forecast = h
    det = faa*fbb - fab**2
    m%alpha = min(max(m%alpha + 0.2_rk*(fbb*ga - fab*gb)/det, 0.01_rk), 0.3_rk)
    m%beta = min(max(m%beta + 0.2_rk*(faa*gb - fab*ga)/det, 0.3_rk), 0.99_rk - m%alpha)
  end subroutine improve

end module volatility

program garch
  use volatility
  implicit none
  integer, parameter :: ndays = 2520, nassets = 1850, niter = 90
  real(rk), allocatable :: ret(:,:)
  type(garch_model), allocatable :: model(:)
  integer :: asset, iter

  allocate (ret(ndays,nassets), model(nassets))
  call simulate(ret)
  do asset = 1, nassets
    model(asset)%longrun = sum(ret(:,asset)**2)/ndays
  end do
  do iter = 1, niter
    do asset = 1, nassets
      call improve(ret(:,asset), model(asset))
    end do
  end do

  print '(a,es20.12)', 'mean alpha   ', sum(model%alpha)/nassets
  print '(a,es20.12)', 'mean beta    ', sum(model%beta)/nassets
  print '(a,es20.12)', 'mean forecast', sum(sqrt(model%forecast))/nassets
end program garch
