! The value that a loop leaves in its index need not fit the kind of its bounds.
program last_index_from_narrow_bounds
  implicit none
  integer(1) :: low, high, step
  integer :: i, n, a(-100:100)
  integer(8) :: wide, total
  low = int(command_argument_count() - 100, 1)
  high = -low
  step = low + 103_1
  a = 0
  ! expect: parallel
  do i = low, high, step
    a(i) = i
  end do
  print *, i, sum(a)
  n = huge(0) - command_argument_count()
  total = 0
  ! expect: parallel
  do wide = n - 100, n
    total = total + wide
  end do
  print *, wide, total
  n = 2000000000 + command_argument_count()
  do wide = -n, n, 100000000
    total = total + 1
  end do
  print *, wide, total
end program
