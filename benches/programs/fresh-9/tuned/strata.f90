! Correlates the gamma-ray logs of a line of boreholes by dynamic time warping,
! each log against the next, and traces the warping path back.
! Tuned: threads over pairs of wells with a private table, four columns skewed and jammed with values kept in scalars.
module warping
  implicit none
contains
  pure real(8) function misfit(a, b)
    real(8), intent(in) :: a, b
    misfit = abs(a - b)
  end function misfit

  subroutine accumulate(n, m, a, b, penalty, cost)
    integer, intent(in) :: n, m
    real(8), intent(in) :: a(n), b(m), penalty
    real(8), intent(out) :: cost(0:n,0:m)
    integer :: i, j
    integer :: l
    real(8) :: c0, c1, c2, c3, d0, d1, d2, d3, t0, t1, t2, t3, up, p
    cost(:,0) = 1d30
    cost(0,:) = 1d30
    cost(0,0) = 0
    p = penalty
    do j = 1, m, 4
      if (j + 3 > m .or. n < 4) then
        do l = j, min(j + 3, m)
          call run(l, 1, n)
        end do
        cycle
      end if
      do l = 0, 2
        call run(j + l, 1, 3 - l)
      end do
      c0 = cost(3,j); c1 = cost(2,j+1); c2 = cost(1,j+2); c3 = cost(0,j+3)
      d0 = cost(3,j-1); d1 = cost(2,j); d2 = cost(1,j+1); d3 = cost(0,j+2)
      do i = 4, n
        up = cost(i,j-1)
        t0 = misfit(a(i), b(j)) + min(d0, up + p, c0 + p)
        t1 = misfit(a(i-1), b(j+1)) + min(d1, c0 + p, c1 + p)
        t2 = misfit(a(i-2), b(j+2)) + min(d2, c1 + p, c2 + p)
        t3 = misfit(a(i-3), b(j+3)) + min(d3, c2 + p, c3 + p)
        d0 = up; d1 = c0; d2 = c1; d3 = c2
        c0 = t0; c1 = t1; c2 = t2; c3 = t3
        cost(i,j) = t0; cost(i-1,j+1) = t1; cost(i-2,j+2) = t2; cost(i-3,j+3) = t3
      end do
      do l = 1, 3
        call run(j + l, n - l + 1, n)
      end do
    end do
  contains
    subroutine run(jc, lo, hi)
      integer, intent(in) :: jc, lo, hi
      integer :: k
      do k = lo, hi
        cost(k,jc) = misfit(a(k), b(jc)) + min(cost(k-1,jc-1), cost(k-1,jc) + penalty, cost(k,jc-1) + penalty)
      end do
    end subroutine run
  end subroutine accumulate
end module warping

program strata
  use warping
  implicit none
  integer, parameter :: n = 3100, nwell = 44
  real(8), allocatable :: gamma_ray(:,:), cost(:,:)
  real(8) :: depth, total, throw
  real(8) :: last
  integer :: i, j, k
  allocate (gamma_ray(n,nwell), cost(0:n,0:n))
  do k = 1, nwell
    do i = 1, n
      depth = i + 60*sin(0.002d0*i + 0.7d0*k)
      gamma_ray(i,k) = anint(70 + 30*sin(0.031d0*depth) + 14*sin(0.173d0*depth)) + mod(i*k, 5)
    end do
  end do
  total = 0
  throw = 0
  !$omp parallel do schedule(dynamic) private(cost, i, j) reduction(+:total, throw)
  do k = 1, nwell - 1
    call accumulate(n, n, gamma_ray(:,k), gamma_ray(:,k+1), 1.5d0, cost)
    total = total + cost(n,n)
    if (k == nwell - 1) last = sum(cost(1:n,n))
    i = n
    j = n
    do while (i > 1 .and. j > 1)
      throw = throw + abs(i - j)
      if (cost(i-1,j-1) <= min(cost(i-1,j), cost(i,j-1)) + 1.5d0) then
        i = i - 1
        j = j - 1
      else if (cost(i-1,j) < cost(i,j-1)) then
        i = i - 1
      else
        j = j - 1
      end if
    end do
  end do
  print '(ES20.12)', total, throw, last
end program strata
