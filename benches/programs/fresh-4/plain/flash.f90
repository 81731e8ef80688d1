! Split of a hydrocarbon mixture into liquid and vapour in each cell of a reservoir:
! Wilson's equilibrium ratios and Newton's method on the Rachford-Rice equation.
module mixture
  implicit none
  type component
    real(8) :: tc, pc, acentric, feed
  end type component
contains
  real(8) function vapour_fraction(z, ratio) result(beta)
    real(8), intent(in) :: z(:), ratio(:)
    real(8) :: g, slope, term, lo, hi, next, step
    integer :: c, iter
    lo = 0
    hi = 1
    beta = 0.5d0
    step = 1
    iter = 0
    do while (abs(step) > 1d-11 .and. iter < 60)
      g = 0
      slope = 0
      do c = 1, size(z)
        term = (ratio(c) - 1)/(1 + beta*(ratio(c) - 1))
        g = g + z(c)*term
        slope = slope + z(c)*term**2
      end do
      if (g > 0) then
        lo = beta
      else
        hi = beta
      end if
      next = beta + g/slope
      if (next < lo .or. next > hi) next = 0.5d0*(lo + hi)
      step = next - beta
      beta = next
      iter = iter + 1
    end do
  end function vapour_fraction

  subroutine split(comp, temp, pres, vapour)
    type(component), intent(in) :: comp(:)
    real(8), intent(in) :: temp(:), pres(:)
    real(8), intent(out) :: vapour(:)
    real(8) :: ratio(size(comp)), z(size(comp))
    integer :: cell, c
    z = comp%feed/sum(comp%feed)
    do cell = 1, size(temp)
      do c = 1, size(comp)
        ratio(c) = comp(c)%pc/pres(cell)*exp(5.373d0*(1 + comp(c)%acentric)*(1 - comp(c)%tc/temp(cell)))
      end do
      vapour(cell) = vapour_fraction(z, ratio)
    end do
  end subroutine split
end module mixture

program flash
  use mixture
  implicit none
  integer, parameter :: ncomp = 14, ncell = 150000, nyear = 20
  type(component) :: comp(ncomp)
  real(8), allocatable :: temp(:), pres(:), vapour(:)
  real(8) :: gas
  integer :: c, i, year
  allocate (temp(ncell), pres(ncell), vapour(ncell))
  do c = 1, ncomp
    comp(c) = component(190 + 135*sqrt(c - 1d0), 48 - 2.3d0*c, 0.045d0*c - 0.03d0, 1d0/c**1.3d0)
  end do
  do i = 1, ncell
    temp(i) = 340 + 0.4d0*mod(i/50, 150) + 0.3d0*mod(7*i, 31)
    pres(i) = 60 + 0.5d0*mod(i/170, 90) + 0.2d0*mod(11*i, 43)
  end do
  gas = 0
  do year = 1, nyear
    call split(comp, temp, pres, vapour)
    pres = pres*(0.9d0 + 0.08d0*vapour)
    gas = gas + sum(vapour)
  end do
  print '(ES20.12)', gas, sum(pres), maxval(vapour)
end program flash
