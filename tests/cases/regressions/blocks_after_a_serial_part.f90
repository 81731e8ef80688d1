! The steps are distributed, and only the second part is blocked. A second run must leave that alone too.
subroutine solve(n, u, b)
  integer :: n, u(n, n), b(n, 2), i, j, l
  do l = 1, n
    do j = l + 1, n
      do i = l + 1, n
        u(i, j) = u(i, j) - mod(u(i, l)*u(l, j), 3)
      end do
    end do
    u(n, n) = mod(sum(u(l + 1:, l + 1:)), 3)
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
