! A loop runs on threads only when its index can hold the distance between its bounds.
program trips_overflow_index
  implicit none
  integer(2) :: small, last
  integer :: i, k
  last = int(30000 + command_argument_count(), 2)
  k = 0
  do small = -30000_2, last
    k = k + 1
  end do
  do i = -2000000000, 2000000000, 100000000
    k = k + 1
  end do
  ! expect: parallel
  do small = 1_2, last
    k = k + 1
  end do
  print *, k
end program
