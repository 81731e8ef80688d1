! Under a test, one loop has a subscript that overflows where the test fails, and one converts to a kind that it asks for.
subroutine kernel(n, a, b, v, p)
  real(8) :: a(n, n), b(n, n), v(n), p
  do j = 1, n
    do i = 1, n
      if (a(i, j) > 3) b(i, j) = a(i, j)*v(j*j*j*j*j)
    end do
  end do
  do j = 1, n
    do i = 1, n
      if (a(i, j) > 3) b(i, j) = b(i, j)*p + real(j, kind(p))
    end do
  end do
end subroutine
program branch_values_not_read_ahead
  real(8) :: a(200, 200), b(200, 200), v(200)
  a = 0
  a(:, 1:2) = 4
  b = 1
  v = 2
  call kernel(200 - command_argument_count(), a, b, v, 0.5d0)
  print *, sum(b)
end program
