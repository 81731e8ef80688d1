! Split of a hydrocarbon mixture into liquid and vapour in each cell of a reservoir:
! Wilson's equilibrium ratios and Newton's method on the Rachford-Rice equation.
module mixture
  implicit none
  type component
    real(8) :: tc, pc, acentric, feed
  end type component
contains
  ! 32 cells iterate together; a cell that has converged keeps its value.
  subroutine vapour_fractions(nc, z, km1, beta)
    integer, intent(in) :: nc
    real(8), intent(in) :: z(nc), km1(32,nc)
    real(8), intent(out) :: beta(32)
    real(8) :: g(32), slope(32), lo(32), hi(32), step(32), term, next, mid, b, l1, h1, old
    integer :: c, iter, l, busy
    lo = 0
    hi = 1
    beta = 0.5d0
    step = 1
    do iter = 1, 60
      g = 0
      slope = 0
      do c = 1, nc
        !$omp simd private(term)
        do l = 1, 32
          term = km1(l,c)/(1 + beta(l)*km1(l,c))
          g(l) = g(l) + z(c)*term
          slope(l) = slope(l) + z(c)*term**2
        end do
      end do
      !$omp simd private(next, mid, b, l1, h1, old)
      do l = 1, 32
        b = beta(l)
        l1 = lo(l)
        h1 = hi(l)
        old = step(l)
        l1 = merge(b, l1, g(l) > 0)
        h1 = merge(h1, b, g(l) > 0)
        lo(l) = l1
        hi(l) = h1
        next = b + g(l)/slope(l)
        mid = 0.5d0*(l1 + h1)
        next = merge(mid, next, next < l1 .or. next > h1)
        next = merge(next, b, old > 1d-11)
        step(l) = abs(next - b)
        beta(l) = next
      end do
      busy = count(step > 1d-11)
      if (busy == 0) exit
    end do
  end subroutine vapour_fractions

  subroutine split(comp, temp, pres, vapour)
    type(component), intent(in) :: comp(:)
    real(8), intent(in) :: temp(:), pres(:)
    real(8), intent(out) :: vapour(:)
    real(8) :: km1(32,size(comp)), z(size(comp)), ti(32), pi(32), beta(32), a, tc, pc
    integer :: cell, c, l, m
    z = comp%feed/sum(comp%feed)
    !$omp parallel do schedule(dynamic,64) private(km1, ti, pi, beta, a, tc, pc, m)
    do cell = 1, size(temp), 32
      m = min(32, size(temp) - cell + 1)
      ti(1:m) = temp(cell:cell+m-1)
      pi(1:m) = pres(cell:cell+m-1)
      ti(m+1:) = ti(1)
      pi(m+1:) = pi(1)
      ti = 1/ti
      pi = 1/pi
      do c = 1, size(comp)
        a = 5.373d0*(1 + comp(c)%acentric)
        tc = comp(c)%tc
        pc = comp(c)%pc
        !$omp simd
        do l = 1, 32
          km1(l,c) = pc*pi(l)*exp(a*(1 - tc*ti(l))) - 1
        end do
      end do
      call vapour_fractions(size(comp), z, km1, beta)
      vapour(cell:cell+m-1) = beta(1:m)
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
