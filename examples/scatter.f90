! A scatter through an index array. Nothing in the text says that no index repeats.
program scatter
  implicit none
  integer, parameter :: n = 50
  integer :: place(n), a(n), i
  do i = 1, n
    place(i) = mod(7*i, n) + 1
  end do
  do i = 1, n
    a(place(i)) = i
  end do
  print *, a(1), a(n)
end program scatter
