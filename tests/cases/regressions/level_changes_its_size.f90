! Model-written. Two levels that start with one size cannot trade places if a later step gives one another.
program main
  implicit none
  real(8), allocatable :: u(:), v(:)
  real(8) :: total
  integer :: n, i, step
  n = 70 + command_argument_count()
  u = [(mod(i, 7), i = 1, n*n)]
  total = 0
  do step = 1, 8
    v = pack(u + 1, u < 9)
    total = total + u(1) + u(2)
    u(1:n) = v(1:n)
  end do
  print *, total, sum(u), size(u)
end program
