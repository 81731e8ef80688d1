! Model-written. Intrinsics that are respelled or written out may get their arguments by keyword, and in any order.
subroutine rounded(n, x, h)
  implicit none
  integer :: n, i
  real(8) :: x(3, n), h(n), d(3)
  do i = 1, n
    d = x(:, i) - anint(a=x(:, i)/3)*3
    h(i) = sqrt(sum(array=d*d)) + nint(a=d(1)) + dot_product(vector_b=d, vector_a=x(:, i))
  end do
end subroutine

subroutine turned(n, x, h)
  implicit none
  integer :: n, i
  real(8) :: x(3, n), h(n), d(3), r(3, 3), s(3, 3)
  do i = 1, n
    r(:, 1) = x(:, i); r(:, 2) = 2*x(:, i) + 1; r(:, 3) = x(:, i)**2
    s = transpose(matrix=r)
    d = matmul(matrix_b=s, matrix_a=x(:, i))
    h(i) = sqrt(sum(d*d))
  end do
end subroutine

program main
  implicit none
  real(8), allocatable :: x(:, :), h(:)
  integer :: n, i
  n = 300 + command_argument_count()
  x = reshape([(mod(i, 11), i = 1, 3*n)], [3, n])
  allocate (h(n))
  call rounded(n, x, h)
  print *, h(1:n:37)
  call turned(n, x, h)
  print *, h(1:n:37)
end program
