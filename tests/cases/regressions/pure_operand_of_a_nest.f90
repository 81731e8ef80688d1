! A second run must leave alone the call that the first has put before the loop.
module m
contains
  pure integer function f(x, m)
    integer, intent(in) :: x(:), m
    f = 0
    do k = 1, size(x)
      f = f + x(k)*m*k
    end do
  end function
end module

program p
  use m
  integer :: b(40)
  b = 1
  b = b + f(b, b(2))
  print *, b
end program
