! A thread's copy of a holds its first values only while the thread takes its iterations in order.
program first_values_read_in_order
  implicit none
  integer :: a(101), b(100), i
  do i = 1, 101
    a(i) = i
  end do
  ! expect: parallel
  do i = 1, 100
    b(i) = a(i+1)
    a(i) = 0
  end do
  print *, sum(b)
end program
