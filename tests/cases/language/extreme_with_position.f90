! An extreme with its position keeps the winner that the serial loop keeps. The data are full of ties.
program extreme_with_position
  implicit none
  real(8) :: a(60, 9), best, other, seen(60)
  integer :: i, j, n, at, row, place(2), least
  logical :: found
  n = 60 + command_argument_count()
  a = reshape([(mod(7*i, 5), i = 1, 540)], [60, 9])
  best = -1; place = 0; found = .false.
  ! expect: parallel
  do j = 1, 9
    do i = 1, n
      if (a(i,j) > best) then
        best = a(i,j); place = [i, j]; found = .true.
      end if
    end do
  end do
  print *, best, place, found
  best = 4; at = 0; least = 9; row = 0
  ! The last winner, and one from the far end.
  ! expect: parallel
  do i = n, 1, -1
    if (best <= a(i,2)) then
      at = i
      best = a(i,2)
    end if
    if (nint(a(i,3)) < least .and. i /= 60) then
      least = nint(a(i,3))
      row = i
    end if
  end do
  print *, best, at, least, row
  ! Nothing wins.
  best = 50; at = -3
  ! expect: parallel
  do i = 1, n
    if (a(i,1) > best) then
      best = a(i,1); at = i
    end if
  end do
  print *, best, at
  best = -1; at = 0
  ! expect: serial
  do i = 1, n
    if (a(i,1) > best) then
      best = a(i,1); at = at + 1
    end if
  end do
  print *, best, at
  best = -1; other = -1
  ! expect: serial
  do i = 1, n
    if (a(i,1) > best) then
      other = best; best = a(i,1)
    end if
  end do
  print *, best, other
  best = -1
  ! expect: serial
  do i = 1, n
    if (a(i,1) > best) then
      best = a(i,1); at = i
    end if
    seen(i) = at
  end do
  print *, sum(seen)
  least = 0
  ! The value that is kept is not the one that was compared.
  ! expect: serial
  do i = 1, n
    if (a(i,1) + 0.01d0*i > least) then
      least = a(i,1) + 0.01d0*i; at = i
    end if
  end do
  print *, least, at
end program
