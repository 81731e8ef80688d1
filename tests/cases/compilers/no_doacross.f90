! A pipeline of time steps is written with no ORDERED.
program no_doacross
  implicit none
  integer :: n, step, i, j
  real(8), allocatable :: u(:, :), v(:, :)
  n = 200 + command_argument_count()
  allocate (u(n, n), v(n, n))
  u = 1; u(1, :) = 3; v = 0
  do step = 1, n/5
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        u(i, j) = v(i, j)
      end do
    end do
  end do
  print *, sum(u)
end program
