! Correlates the gamma-ray logs of a line of boreholes by dynamic time warping,
! each log against the next, and traces the warping path back.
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
    cost(:,0) = 1d30
    cost(0,:) = 1d30
    cost(0,0) = 0
    do j = 1, m
      do i = 1, n
        cost(i,j) = misfit(a(i), b(j)) + min(cost(i-1,j-1), cost(i-1,j) + penalty, cost(i,j-1) + penalty)
      end do
    end do
  end subroutine accumulate
end module warping

program strata
  use warping
  implicit none
  integer, parameter :: n = 3100, nwell = 44
  real(8), allocatable :: gamma_ray(:,:), cost(:,:)
  real(8) :: depth, total, throw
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
  do k = 1, nwell - 1
    call accumulate(n, n, gamma_ray(:,k), gamma_ray(:,k+1), 1.5d0, cost)
    total = total + cost(n,n)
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
  print '(ES20.12)', total, throw, sum(cost(1:n,n))
end program strata
