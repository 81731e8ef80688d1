! A pipeline of the rows of a recurrence, which keeps a maximum, is written with no DEPEND.
program deprecated_depend
  implicit none
  integer :: n, sweep, i, j
  real(8), allocatable :: u(:, :)
  real(8) :: change, worst
  n = 600 + command_argument_count()
  allocate (u(n, n))
  u = 1; u(1, :) = 3
  do sweep = 1, 3
    worst = 0
    do j = 2, n - 1
      do i = 2, n - 1
        change = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4 - u(i, j)
        u(i, j) = u(i, j) + change
        worst = max(worst, abs(change))
      end do
    end do
    if (worst < 1d-9) exit
  end do
  print *, sum(u), worst
end program
