! The temporary of an overlapping assignment must stay off the stack.
module m
  integer, parameter :: n = 2000000
  real(8) :: a(n)
end module
program p
  use m
  integer :: i
  do i = 1, n
    a(i) = i
  end do
  a = a(n:1:-1)
  print *, a(1), sum(a)
end program
