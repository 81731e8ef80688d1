! The time that a condition takes to analyse must not double with each of its operands.
program conjunction
  implicit none
  integer :: i, n, a(50)
  n = 50 + command_argument_count()
  a = 0
  if (n /= 1 .and. n /= 2 .and. n /= 3 .and. n /= 4 .and. n /= 5 .and. n /= 6 .and. n /= 7 .and. n /= 8 .and. &
      n /= 9 .and. n /= 10 .and. n /= 11 .and. n /= 12 .and. n /= 13 .and. n /= 14 .and. n /= 15 .and. n /= 16 .and. &
      n /= 17 .and. n /= 18 .and. n /= 19 .and. n /= 20 .and. n /= 21 .and. n /= 22 .and. n /= 23 .and. n /= 24 .and. &
      n /= 25 .and. n /= 26 .and. n /= 27 .and. n /= 28 .and. n /= 29 .and. n /= 30 .and. n /= 31 .and. n /= 32 .and. &
      n /= 33 .and. n /= 34 .and. n /= 35 .and. n /= 36 .and. n /= 37 .and. n /= 38 .and. n /= 39 .and. n /= 40) then
    ! expect: parallel
    do i = 1, n
      a(i) = i
    end do
  end if
  print *, sum(a)
end program
