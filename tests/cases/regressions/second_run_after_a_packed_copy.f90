! The rewritten nest starts with the ALLOCATE of a packed copy. A second run must leave the loops after that alone.
subroutine distances(n, m, x, y, a)
  integer :: n, m, i, j, k
  real(8) :: x(3, n), y(3, 0:m), a(n, m), t, d
  t = 0
  do i = 1, n
    do j = 1, m
      d = 0
      do k = 1, 3
        d = d + (x(k, i) - y(k, j))**2
      end do
      t = mod(t + d, 7d0)
      a(i, j) = t
    end do
  end do
end subroutine

program second_run_after_a_packed_copy
  real(8) :: x(3*90), y(3*91), a(90*90)
  integer :: n, i
  n = 90 - command_argument_count()
  x = [(mod(i, 7), i=1, size(x))]
  y = [(mod(i, 11), i=1, size(y))]
  call distances(n, n, x, y, a)
  print *, sum(a)
end program
