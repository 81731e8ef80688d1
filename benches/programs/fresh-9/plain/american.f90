! Values a book of American puts and calls on trinomial trees, and the
! change in the value of the book when volatility rises by one point.
module contracts
  implicit none
  type option
    real(8) :: spot, strike, years, vol, holding
    logical :: is_put
  end type option
  real(8) :: rate = 0.04d0, dividend = 0.015d0
contains
  pure real(8) function payoff(o, s)
    type(option), intent(in) :: o
    real(8), intent(in) :: s
    if (o%is_put) then
      payoff = max(o%strike - s, 0d0)
    else
      payoff = max(s - o%strike, 0d0)
    end if
  end function payoff

  function tree_value(o, bump, n) result(price)
    type(option), intent(in) :: o
    real(8), intent(in) :: bump
    integer, intent(in) :: n
    real(8) :: price, s(0:2*n), v(0:2*n), dt, dx, sigma, tilt, disc, pu, pm, pd
    integer :: i, level
    sigma = o%vol + bump
    dt = o%years/n
    dx = sigma*sqrt(3*dt)
    tilt = (rate - dividend - sigma**2/2)*dt/(2*dx)
    disc = exp(-rate*dt)
    pu = disc*(1d0/6 + tilt)
    pm = disc*2/3
    pd = disc*(1d0/6 - tilt)
    do i = 0, 2*n
      s(i) = o%spot*exp((i - n)*dx)
      v(i) = payoff(o, s(i))
    end do
    do level = n - 1, 0, -1
      do i = 0, 2*level
        v(i) = max(pd*v(i) + pm*v(i+1) + pu*v(i+2), payoff(o, s(i+n-level)))
      end do
    end do
    price = v(0)
  end function tree_value
end module contracts

program american
  use contracts
  implicit none
  integer, parameter :: nopt = 2900
  type(option) :: book(nopt)
  real(8) :: base, total, vega, largest
  integer :: k, steps
  do k = 1, nopt
    book(k) = option(100d0, 80d0 + mod(7*k, 41), 0.25d0*(1 + mod(k, 8)), &
                     0.15d0 + 0.01d0*mod(3*k, 25), 1d0 + mod(k, 9), mod(k, 3) /= 0)
  end do
  total = 0
  vega = 0
  largest = 0
  do k = 1, nopt
    steps = 600 + nint(400*book(k)%years)
    base = tree_value(book(k), 0d0, steps)
    total = total + book(k)%holding*base
    vega = vega + book(k)%holding*(tree_value(book(k), 0.01d0, steps) - base)
    largest = max(largest, base)
  end do
  print '(ES20.12)', total, vega, largest
end program american
