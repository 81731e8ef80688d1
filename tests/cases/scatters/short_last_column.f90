! The actual argument ends within a column. What follows it must not be copied and stored back.
subroutine tally(h, row, column, n, total)
  implicit none
  integer :: n, h(4,*), row(n), column(n), total, i
  ! expect: threaded
  do i = 1, n
    h(row(i),column(i)) = h(row(i),column(i)) + int(2 + sin(1.0*i)*cos(2.0*i))
    total = total + 1
  end do
end subroutine
program short_last_column
  implicit none
  integer :: h(10), total, row(1000), column(1000), i
  common /counts/ h, total
  row = [(mod(i, 2) + 1, i = 1, 1000)]
  column = [(mod(i, 3) + 1, i = 1, 1000)]
  h = 7
  total = 0
  call tally(h, row, column, 1000, total)
  call tally(h, row, column, 0, total)
  print *, h, total
end program
