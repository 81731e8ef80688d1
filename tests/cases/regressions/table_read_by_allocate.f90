! The bounds in an ALLOCATE read an inner cell of the table.
subroutine sized(n, x)
  integer :: x(n), d(0:300, 0:300)
  integer, allocatable :: w(:)
  d(:, 0) = 1
  d(0, :) = 2
  do j = 1, n
    do i = 1, n
      d(i, j) = min(d(i - 1, j) + x(i), d(i, j - 1) + x(j), d(i - 1, j - 1) + 3)
    end do
  end do
  allocate (w(d(n/2, n/2)))
  print *, size(w)
end subroutine
program table_read_by_allocate
  integer :: x(300)
  x = [(mod(7*k, 5), k = 1, 300)]
  call sized(300 - command_argument_count(), x)
end program
