! Statements that only look like accumulations.
program false_reductions
  implicit none
  integer :: h(9), k, i, x, scaled, s
  scaled(x) = x + mod(s, 3)
  h = [(i, i=1, 9)]
  ! expect: serial
  do i = 1, 1000
    k = mod(i, 7)
    h(next(k)) = h(next(k)) + 1
  end do
  s = 1
  ! expect: serial
  do i = 1, 1000
    s = s + scaled(i)
  end do
  print *, s
contains
  integer function next(k)
    integer :: k
    k = k + 1
    next = k
  end function
end program
