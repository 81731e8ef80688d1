! An elemental call on an empty array does not run, so it does not overwrite last: prints 1000.
module m
  integer :: last
contains
  impure elemental subroutine note(x)
    integer, intent(in) :: x
    last = x
  end subroutine
end module
program p
  use m
  integer :: a(1000), i, n
  n = command_argument_count()
  last = -1
  do i = 1, 1000
    last = i
    a(i) = last * 2
  end do
  call note(a(1:n))
  print *, last
end
