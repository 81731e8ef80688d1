! Each call of the operator allocates its result, so a block is freed before the loop.
module fields
  implicit none
  type :: field
    real, allocatable :: values(:, :)
  end type
  interface operator(+)
    module procedure added
  end interface
contains
  pure type(field) function added(a, b)
    type(field), intent(in) :: a, b
    allocate (added%values, mold=a%values)
    added%values = a%values + b%values
  end function
end module

program results_on_the_heap
  use fields
  implicit none
  type(field) :: u, v
  integer :: step
  allocate (u%values(200, 200 + command_argument_count()), source=1.0)
  v = u
  do step = 1, 3
    u = u + v
  end do
  print *, u%values(7, 9)
end program
