program scalar_phases
  integer :: a(20), b(20)
  a = [(mod(7*i, 11), i = 1, 20)]
  m = a(3)
  k = m
  do i = 1, 20
    b(i) = (m*k + 1)*a(i)
    if (a(i) > 4) b(i) = b(i) - (m*k + 1)*a(i)/2
  end do
  goto 10
  b = 0
10 unread = m + 1
  print *, b
end program
