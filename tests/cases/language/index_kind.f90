! The value that a loop leaves in its index need not fit the kind of its bounds.
program index_kind
  implicit none
  integer(8) :: i
  integer :: a(0:20), b(-100:100), m, n, k
  integer(1) :: low, high
  n = huge(n) - command_argument_count()
  m = n - 20
  ! expect: parallel
  do i = m, n
    a(i - m) = int(n - i)
  end do
  print *, i, sum(a)
  low = int(command_argument_count() - 100, 1)
  high = -low
  b = 0
  ! expect: parallel
  do k = high, low + 1_1, -10_1
    b(k) = k
  end do
  print *, k, sum(b)
  ! expect: parallel
  do i = n, m - 1
    a(i - n) = 0
  end do
  print *, i, sum(a)
end program
