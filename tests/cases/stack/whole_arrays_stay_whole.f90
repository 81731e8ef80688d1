! An array that may be absent, or whose bounds an assignment hands on, is not made a section.
module wholes
  implicit none
  integer, parameter :: n = 400000
  type store
    integer :: fixed(0:n)
    integer, allocatable :: copy(:)
  end type
  type(store) :: stores(2)
contains
  elemental integer function total(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    total = x + 1
    if (present(y)) total = total + y
  end function
  subroutine reverse(a, extra)
    integer :: a(n)
    integer, optional :: extra(n)
    a = total(a(n:1:-1), extra)
  end subroutine
  subroutine duplicate()
    stores(2)%copy = stores(1)%fixed
  end subroutine
end module
program whole_arrays_stay_whole
  use wholes
  implicit none
  integer, save :: a(n) = 0
  call reverse(a)
  stores(1)%fixed = 3
  call duplicate()
  print *, a(1), lbound(stores(2)%copy)
end program
