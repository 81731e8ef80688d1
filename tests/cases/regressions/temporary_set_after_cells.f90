! Model-written. A sweep by diagonals does the edges of all rows first, so no cell may overwrite what they leave.
program main
  implicit none
  integer, allocatable :: h(:, :)
  integer :: n, i, j, t
  n = 70 + command_argument_count()
  allocate (h(0:n, 0:n), source=0)
  do j = 1, n
    do i = 1, n
      t = h(i - 1, j - 1) + mod(i*j, 5)
      h(i, j) = max(t, h(i - 1, j) - 1, h(i, j - 1) - 1)
    end do
    t = -j
  end do
  print *, t, sum(h)
end program
