! A KIND argument stays a constant expression, while another scalar operand is evaluated before the loop.
program kind_arguments
  implicit none
  integer, parameter :: kinds(2) = [4, 8]
  integer :: i
  real :: b(9)
  integer(8) :: d(9)
  complex(8) :: z(9)
  b = 1.5
  ! array: threaded
  d = nint(b, kinds(2)) + int(kind=maxval(kinds), a=b)
  print *, d
  ! array: threaded
  z = cmplx(b, sum(b), maxval(kinds))
  print *, z
  do i = 1, 9
    d(i) = int(b(i), maxval(kinds)) + sum(kinds)
  end do
  print *, d
end program
