! Model-written. A small subscript may come of operands that need 64 bits, and a copy of a counter does not advance it.
subroutine hashed(n, a, b, c)
  implicit none
  integer :: n, i, j, k, q
  integer(8) :: p, long
  real(8) :: a(n, n), b(n*n), c(n, n)
  do j = 1, n
    do k = 1, n
      p = mod(int(k, 8)*900000007_8, 31_8) + 1
      long = int(k, 8)*900000007_8
      q = int(long/1000000000) + 1
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(p)*b(q)*b(k + n*(j - 1))*b(1 + mod(int(k, 8)*900000007_8, 31_8) + n*(j - 1))
      end do
    end do
  end do
end subroutine

subroutine trailing(n, a, b, c)
  implicit none
  integer :: n, i, j, k, p, q
  real(8) :: a(n, n), b(n, n), c(n, n)
  p = 1
  do j = 1, n
    q = p
    do k = 1, n
      p = q + 1
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, q)
      end do
    end do
  end do
end subroutine

program main
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n, i
  n = 40 + command_argument_count()
  a = reshape([(mod(i, 7), i = 1, n*n)], [n, n])
  b = reshape([(mod(i, 11), i = 1, n*n)], [n, n])
  c = a
  call hashed(n, a, b, c)
  print *, sum(c)
  call trailing(n, a, b, c)
  print *, sum(c)
end program
