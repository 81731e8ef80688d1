! gfortran counts collapsed iterations in the kind of the indices: 3*30000 is past two bytes.
program collapsed_trips_overflow
  integer(2) :: i, j, n
  integer :: k, m
  integer(8) :: total
  n = int(3 + command_argument_count(), 2)
  m = 20 + command_argument_count()
  total = 0
  do i = 1, n
    do j = 1, 30000
      do k = 1, m
        total = total + mod(k*j + i, 7)
      end do
    end do
  end do
  print *, total
end program
