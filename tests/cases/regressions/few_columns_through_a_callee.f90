! Once the callee is written out, the bounds of an array show the loop over columns to be short.
subroutine solve(n, a, b, s)
  integer :: n, s, i, a(n), b(n), w(n)
  w(1) = a(1) + s
  do i = 2, n
    w(i) = iand(3*w(i - 1) + a(i), 1023)
  end do
  do i = n, 1, -1
    b(i) = iand(w(i) + b(n + 1 - i), 1023)
  end do
end subroutine

program few_columns
  integer :: a(30, 41), b(30, 41), starts(11), m, n, j
  m = 9 + command_argument_count()
  n = 19 + command_argument_count()
  a = 2; b = 1; starts = 7
  do j = 1, m
    call solve(n - mod(j, 2), a(:, j), b(:, j), mod(starts(j) + 1, 1024))
  end do
  print *, sum(b)
end program
