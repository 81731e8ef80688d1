! A scalar is computed once, a function sees the array as it was, and an absent argument has no elements.
module calling
  integer :: a(6) = [1, 2, 3, 4, 5, 6], calls = 0
contains
  integer function counted()
    calls = calls + 1
    counted = calls
  end function
  integer function first()
    first = a(1)
  end function
  elemental integer function with_first(x)
    integer, intent(in) :: x
    with_first = x + a(1)
  end function
  elemental integer function maybe(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    maybe = x
    if (present(y)) maybe = x + y
  end function
  subroutine add(y)
    integer, optional :: y(:)
    ! array: kept
    a = maybe(a, y)
  end subroutine
  subroutine scale(column)
    integer :: column(:)
    ! array: kept
    column = 2*column
  end subroutine
end module
program calls_in_statements
  use calling
  implicit none
  integer :: m(6,6), j
  ! array: kept
  a = a + counted()
  print *, a
  ! array: threaded
  a = a + first()
  print *, a
  ! array: threaded
  a = with_first(a)
  call add()
  m = spread(a, 1, 6)
  do j = 1, 6
    call scale(m(:,j))
  end do
  print *, a, calls, m
end program
