! The data that the respelled kernels run on, and the digest of what they leave.
subroutine fill(values, count, seed)
  integer :: count, seed, k
  real(8) :: values(count)
  values = [(0.01d0*(1 + mod(7*k + k*k + seed, 23)), k = 1, count)]
end subroutine

subroutine dominate(a, n)
  integer :: n, k
  real(8) :: a(n, n)
  do k = 1, n
    a(k, k) = a(k, k) + n
  end do
end subroutine

subroutine band(n, first, columns)
  integer :: n, first(n + 1), columns(3*n), k
  first = [(3*k + 1, k = 0, n)]
  columns = [(1 + mod(k/3 + mod(k, 3), n), k = 0, 3*n - 1)]
end subroutine

subroutine digest(total, values, count)
  integer :: count, k
  real(8) :: total, values(count)
  total = total + sum(abs(values)*[(1 + mod(k, 19), k = 1, count)])
end subroutine
