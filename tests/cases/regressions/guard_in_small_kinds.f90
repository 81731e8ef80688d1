! A run-time test must not overflow in the kinds of its operands, nor mix kinds in MAX or MIN.
subroutine shift(a, from, to, n)
  implicit none
  integer(1) :: from, to, n
  integer :: a(0:*), i
  ! expect: serial
  do i = 0, n
    a(i + to) = mod(3*a(i + from) + i, 1009)
  end do
end subroutine
subroutine clip(a, n, limit, gap)
  implicit none
  integer(8) :: n, gap, i, last
  integer :: a(*), limit, least
  least = limit
  last = min(n, int(least, 8))
  ! expect: serial
  do i = 1, min(n, int(limit, 8))
    a(i + gap) = mod(3*a(i) + int(last), 1009)
  end do
end subroutine
program p
  implicit none
  integer :: a(400), i, limit
  integer(1) :: from, to, n
  integer(8) :: count, gap
  character(40) :: text = '100 101 120 150 90 1'
  read (text, *) from, to, n, count, limit, gap
  a = [(i, i = 1, 400)]
  call shift(a, from, to, n)
  call clip(a, count, limit, gap)
  print *, sum(a), a(222), a(91)
end program
