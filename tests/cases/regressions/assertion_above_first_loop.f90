! An assertion above a unit's first loop speaks of that loop alone, in a second run too.
subroutine s(n, a, k, b, inc)
  implicit none
  integer :: n, a(*), k(n), b(*), inc, i
  !$telaio independent(a)
  do i = 1, n
    a(k(i)) = i
    b(i*inc) = i
  end do
  ! expect: serial
  do i = 2, n
    a(i) = mod(a(k(i)) + 3*a(k(i-1)), 1009)
  end do
end subroutine
program p
  implicit none
  integer :: a(1000), k(1000), b(1000), i
  k = [(1 + mod(7*i, 1000), i = 1, 1000)]
  call s(1000, a, k, b, 1 + command_argument_count())
  print *, sum(a)
end program
