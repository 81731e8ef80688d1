! Model-written. Either copy could give way to a swap, but not both: the new level would get the edges of the old.
program main
  implicit none
  real(8), allocatable :: old(:, :), u(:, :), new(:, :)
  integer :: n, i, j, step
  n = 40 + command_argument_count()
  allocate (old(n, n), u(n, n), new(n, n))
  u = 1
  new = 4
  do step = 1, 8
    old(:, :) = u(:, :)
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))/4
      end do
    end do
    u(:, :) = new(:, :)
    if (u(2, 2) + u(3, 3) > 1000) exit
  end do
  print *, sum(u)
end program
