! Value and delta of a book of American options on binomial trees.
module pricing
  use iso_fortran_env, only: rk => real64
  implicit none
  real(rk), parameter :: spot = 100, rate = 0.04_rk, yield = 0.02_rk
  type :: option
    real(rk) :: strike, expiry, vol
    logical :: is_put
  contains
    procedure :: payoff, price
  end type
contains
  elemental real(rk) function payoff(self, s)
    class(option), intent(in) :: self
    real(rk), intent(in) :: s
    payoff = max(merge(self%strike - s, s - self%strike, self%is_put), 0.0_rk)
  end function
  pure function price(self, n) result(quote)
    class(option), intent(in) :: self
    integer, intent(in) :: n
    real(rk) :: quote(2)
    real(rk) :: s(0:n), v(0:n), dt, up, p, disc
    integer :: i, k
    dt = self%expiry/n
    up = exp(self%vol*sqrt(dt))
    p = (exp((rate - yield)*dt) - 1/up)/(up - 1/up)
    disc = exp(-rate*dt)
    s = spot*up**[(2*i - n, i = 0, n)]
    v = self%payoff(s)
    do k = n - 1, 0, -1
      if (k == 0) quote(2) = (v(1) - v(0))/(s(1) - s(0))
      do i = 0, k
        s(i) = s(i)*up
        v(i) = max(disc*(p*v(i+1) + (1 - p)*v(i)), payoff(self, s(i)))
      end do
    end do
    quote(1) = v(0)
  end function
end module
program american
  use pricing
  implicit none
  integer, parameter :: nopt = 900
  type(option), allocatable :: book(:)
  real(rk), allocatable :: quotes(:,:)
  integer :: i
  allocate(book(nopt), quotes(2,nopt))
  do i = 1, nopt
    book(i) = option(70 + 1.5_rk*mod(7*i, 41), 0.25_rk*(1 + mod(i, 8)), 0.0_rk, mod(i, 3) /= 0)
  end do
  book%vol = 0.2_rk + 0.4_rk*log(book%strike/spot)**2
  !$omp parallel do schedule(dynamic, 8)
  do i = 1, nopt
    quotes(:,i) = book(i)%price(400 + nint(200*book(i)%expiry))
  end do
  print '(3es20.10)', sum(quotes(1,:)), sum(quotes(2,:), mask=book%is_put), maxval(quotes(1,:))
end program
