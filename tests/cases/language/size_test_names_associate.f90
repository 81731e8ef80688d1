! A test before the loop cannot use an associate name from within it.
subroutine column_sums(a, r, n, m)
  implicit none
  integer :: n, m, i, j
  real :: a(m, n), r(n)
  do j = 1, n
    associate (col => a(:, j))
      do i = 1, size(col)
        r(j) = r(j) + col(i)
      end do
    end associate
  end do
end subroutine
program p
  implicit none
  real, allocatable :: a(:, :), r(:)
  integer :: n
  n = 300 + command_argument_count()
  allocate (a(n, n), r(n))
  a = 1; r = 0
  call column_sums(a, r, n, n)
  print *, sum(r)
end program
