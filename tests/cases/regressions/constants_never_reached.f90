! Model-written. A rewrite must not put a constant where a compiler refuses it, though it is never reached.
subroutine factor(n, a, c)
  implicit none
  integer :: n, i, j, k, p
  real(8) :: a(n, n), c(n, n)
  do k = 1, n - 1
    p = 0
    do i = k + 1, n
      a(i, k) = a(i, k)/a(k, k)
    end do
    do j = k + 1 + p, n
      if (p /= 0) c(k, j) = mod(j, p)
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)
      end do
    end do
  end do
end subroutine

subroutine strides(n, least, a, c)
  implicit none
  integer :: n, least, i, j, k
  real(8) :: a(n, n), c(n, n), s
  do j = 1, n
    do i = 1, n
      s = 0
      do k = 0, 2
        if (k > least) s = s + sum(a(1:n:k, 1))
        s = s + a(i, j)*k
      end do
      c(i, j) = sqrt(abs(s))
    end do
  end do
end subroutine

program main
  implicit none
  real(8), allocatable :: a(:, :), c(:, :)
  integer :: n, i, j
  n = 40 + command_argument_count()
  a = reshape([((1d0/(i + j) + merge(n, 0, i == j), i = 1, n), j = 1, n)], [n, n])
  c = a
  call factor(n, a, c)
  call strides(n, n - 40, a, c)
  print '(2f14.5)', sum(a), sum(c)
end program
