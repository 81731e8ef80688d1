! The one call that overlaps the arguments of shift is in a statement function.
program overlap_in_statement_function
  implicit none
  integer :: a(1000), k, shift, shifted
  shifted(k) = shift(a(2), a) + k
  a = 1
  k = shifted(1)
  print *, k, sum(a)
end program

integer function shift(x, y)
  implicit none
  integer :: x(*), y(*), i
  ! expect: serial
  do i = 1, 900
    x(i) = y(i) + 1
  end do
  shift = 0
end function
