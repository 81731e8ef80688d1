! gfortran would deal out no iteration of this loop, whose first index is negative.
program wide_index
  integer(16) :: j, k, reach
  integer :: a(-20:20)
  reach = 20 - command_argument_count()
  a = 0
  ! expect: serial
  do j = -reach, reach
    do k = -reach, j
      a(j) = a(j) + int(mod(k*k, 7_16))
    end do
  end do
  print *, sum(a)
end program
