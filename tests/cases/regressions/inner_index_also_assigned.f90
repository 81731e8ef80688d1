! The index of the inner loop is also given a value in the outer one.
program inner_index_also_assigned
  real(8) :: a(300, 300)
  integer :: i, j, n
  n = 300 + command_argument_count()
  a = 1
  do j = 2, n
    i = 2
    a(1, j) = i
    do i = 2, n
      a(i, j) = a(i, j) + a(i - 1, j - 1)/2
    end do
  end do
  print *, sum(a)
end program
