! One extent of the array statement is zero and the other is not known.
program empty_rows
  implicit none
  real(8) :: a(0, 5), b(0, 5)
  call roots(a, b, 5 + command_argument_count())
  print *, size(a)
end program empty_rows

subroutine roots(a, b, n)
  implicit none
  integer, intent(in) :: n
  real(8), intent(out) :: a(0, n)
  real(8), intent(in) :: b(0, n)
  a = sqrt(b) + exp(b)
end subroutine roots
