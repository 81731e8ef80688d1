! The two m's differ, so the counter does not advance by 1.
program p
  implicit none
  integer :: k, m, c, a(40), b(40)
  a = [(mod(7*k, 5) + 1, k = 1, 40)]
  c = 100
  ! expect: serial
  do k = 1, 40
    m = a(k)
    c = c + m
    b(k) = c
    m = 1
    c = c - m + 1
  end do
  print *, b, c
end program
