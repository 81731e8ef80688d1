! A constructor of an extension cannot be assigned to a record of the sum's type.
module pairs
  implicit none
  type pair
    integer :: x, y
  end type
  type, extends(pair) :: triple
    integer :: z
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  pure function add(a, b) result(c)
    class(pair), intent(in) :: a, b
    type(pair) :: c
    c%x = a%x + b%x
    c%y = a%y + b%y
  end function
end module
program sum_of_an_extension
  use pairs
  implicit none
  type(pair) total
  integer :: i
  total = pair(0, 0)
  do i = 1, 1000
    total = total + triple(i, 1, 2)
  end do
  ! expect: parallel
  do i = 1, 1000
    total = total + pair(i, 1)
  end do
  print *, total
end program
