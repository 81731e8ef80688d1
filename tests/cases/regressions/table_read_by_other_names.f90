! The tables are read beyond their last cells: through a statement function, and under a name that a BLOCK gives.
module tables
  implicit none
  integer :: d(0:100, 0:100) = 0, e(0:100, 0:100) = 0
contains
  subroutine fill(n, x)
    integer :: n, x(200), i, j
    do j = 1, n
      do i = 1, n
        d(i, j) = max(d(i - 1, j), d(i, j - 1), d(i - 1, j - 1) + merge(1, 0, x(i) == x(j + 1)))
      end do
    end do
    print *, d(n, n)
    do j = 1, n
      do i = 1, n
        e(i, j) = max(e(i - 1, j), e(i, j - 1), e(i - 1, j - 1) + merge(1, 0, x(i) == x(j + 2)))
      end do
    end do
    print *, e(n, n)
  end subroutine
end module

program table_read_by_other_names
  use tables
  implicit none
  integer :: x(200), i, diagonal
  diagonal(i) = d(i, i)
  x = [(mod(i*i, 5), i = 1, 200)]
  e = 0
  call fill(100 - command_argument_count(), x)
  print *, diagonal(50)
  block
    use tables, only: other => e
    print *, other(50, 50)
  end block
end program
