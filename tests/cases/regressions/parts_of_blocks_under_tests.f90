! A blocked step updates two arrays in one loop over columns, each under a test that plans for that loop must keep.
subroutine solve(n, u, b)
  integer :: n, u(n, n), b(n, 2), i, j, l, p, t
  do l = 1, n - 1
    p = l - 1 + maxloc(u(l:n, l), 1)
    do j = l + 1, n
      t = u(l, j)
      u(l, j) = u(p, j)
      u(p, j) = t
    end do
    do j = l + 1, n
      do i = l + 1, n
        u(i, j) = u(i, j) - mod(u(i, l)*u(l, j), 3)
      end do
    end do
    do j = 1, 2
      do i = l + 1, n
        b(i, j) = b(i, j) - mod(u(i, l)*b(l, j), 3)
      end do
    end do
  end do
end subroutine

program blocks_after_a_serial_part
  integer :: u(3600) = 2, b(120) = 1
  call solve(60 - command_argument_count(), u, b)
  print *, sum(u), sum(b)
end program
