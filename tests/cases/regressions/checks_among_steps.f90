! Model-written. Blocking the steps of a nest keeps its output in order, and runs nothing ahead of a STOP that
! protects it.
subroutine counts_up(n, a, b, x)
  implicit none
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), x(n)
  ! expect: serial
  do k = 1, n
    x(k) = 2*x(k)
    print *, k
    do j = 1, k - 1
      do i = 1, k - 1
        a(i, j) = a(i, j) + x(k)*b(i, k)
      end do
    end do
  end do
end subroutine

subroutine stops_at_the_edge(n, most, a)
  implicit none
  integer :: n, most, i, j, k
  real(8) :: a(n, n)
  ! expect: serial
  do j = 1, most
    if (j > n) stop
    do k = 1, j - 1
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)
      end do
    end do
    print '(f12.5)', a(j, j)
    do i = j + 1, n
      a(i, j) = a(i, j)/a(j, j)
    end do
  end do
end subroutine

program main
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), x(:)
  integer :: n, i, j
  n = 70 + command_argument_count()
  a = reshape([((1d0/(i + j) + merge(n, 0, i == j), i = 1, n), j = 1, n)], [n, n])
  b = a/n
  x = b(:, 1)
  call counts_up(n, a, b, x)
  call stops_at_the_edge(n, 1000000, a)
end program
