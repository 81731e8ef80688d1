! Model-written. The statements of a function cannot be written out within a WHERE.
real(8) function dot(n, x, y)
  implicit none
  integer :: n, i
  real(8) :: x(n), y(n)
  dot = 0
  do i = 1, n
    dot = dot + x(i)*y(i)
  end do
end function

program main
  implicit none
  real(8), allocatable :: a(:, :), c(:, :)
  real(8) :: dot
  integer :: n, i, j
  n = 40 + command_argument_count()
  a = reshape([(mod(i, 7), i = 1, n*n)], [n, n])
  c = a
  do j = 1, n
    do i = 1, n
      where (a(1:3, 1) > 2) c(1:3, j) = c(1:3, j) + dot(3, a(1, i), a(1, j))
    end do
  end do
  print *, sum(c)
end program
