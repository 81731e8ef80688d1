! Each procedure is given a constant for a dummy that it stores into only under a test which never holds.
subroutine sums(n, steps, x, excess)
  implicit none
  integer :: n, steps, i, step
  real(8) :: x(n), excess
  do step = 1, steps
    do i = 1, n
      x(i) = x(i)*0.9d0 + 1
      if (x(i) > 999) excess = excess + x(i)
    end do
    if (excess > 0) print *, excess
  end do
end subroutine

subroutine clocks(n, steps, a, b, t)
  implicit none
  integer :: n, steps, i, j, step
  real(8) :: a(n, n), b(n, n), t
  do step = 1, steps
    if (step > 1000) t = t + 1
    do j = 2, n - 1
      do i = 2, n - 1
        b(i, j) = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1))/4 + t
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = b(i, j)
      end do
    end do
  end do
end subroutine

subroutine factors(n, a, large)
  implicit none
  integer :: n, large, i, j, k
  real(8) :: a(n, n)
  do k = 1, n
    if (a(k, k) <= 0) return
    if (a(k, k) > 1d9) large = large + 1
    do i = k + 1, n
      a(i, k) = a(i, k)/a(k, k)
    end do
    do j = k + 1, n
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)
      end do
    end do
  end do
end subroutine

program constants_that_are_never_stored
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), x(:)
  integer :: n
  n = 300 + command_argument_count()
  allocate (a(n, n), b(n, n), x(n))
  a = 1
  x = 1
  call sums(n, n/5, x, 0d0)
  call clocks(n, n/5, a, b, 0d0)
  call factors(n, a, 0)
  print *, nint(sum(a)), nint(sum(x))
end program
