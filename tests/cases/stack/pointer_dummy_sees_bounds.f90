! A section of b would give the pointer another lower bound than b does.
module m
  implicit none
contains
  function filled(p, n)
    real, pointer, intent(in) :: p(:)
    integer, intent(in) :: n
    real :: filled(n)
    filled = lbound(p, 1)
  end function
end module
program pointer_dummy_sees_bounds
  use m
  implicit none
  real, target, save :: b(0:599999)
  real, save :: c(600000), d(600000)
  b = 1
  c = 0
  d = 2
  c = filled(b, 600000) + c(600000:1:-1)
  d = d(600000:1:-1)
  print *, c(1), d(1)
end program
