! A bound that calls one function twice is computed before the directive.
program repeated_call_in_bound
  implicit none
  real(8), save :: a(90000), b(4, 90000)
  integer :: i, j, n
  n = 300 + command_argument_count()
  ! expect: parallel
  do i = 1, abs(n)*abs((n))
    a(i) = i
  end do
  do j = 1, 4
    do i = 1, mod(n, 1000) + mod(n + 0, 1000)*n/2
      b(j, i) = a(i) + j
    end do
  end do
  print *, sum(a), sum(b), i
end program
