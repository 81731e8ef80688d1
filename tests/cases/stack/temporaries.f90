! Under -fopenmp, gfortran would put the temporary of each of these statements on the stack.
module m
  integer, parameter :: n = 1200000
  real(8) :: a(n), b(n), g(1200, 1000)
contains
  real(8) function first(x)
    real(8), intent(in) :: x(:)
    first = x(1)
  end function
  function doubled(x)
    real(8), intent(in) :: x(:)
    real(8) :: doubled(size(x))
    doubled = 2*x
  end function
end module
program p
  use m
  integer :: i
  do i = 1, n
    b(i) = i
  end do
  a = [(dble(mod(i, 7)), i=1, n)]
  print *, a(9)
  a = a(n:1:-1)
  b = b + cshift(a, 1)
  print *, first(a + b), sum(doubled(a))
  g = reshape(a, [1200, 1000])
  g(2:1199, :) = g(1:1198, :) + g(3:, :)
  where (a > 2) a = a(n:1:-1)
  forall (i=1:n) b(i) = b(n + 1 - i)
  print *, sum(a), b(1), sum(g)
end program
