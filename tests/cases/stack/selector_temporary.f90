! An array expression as a selector, source, component or subscript is a temporary, which must stay off the stack.
program p
  type holder
    integer, allocatable :: v(:)
  end type
  type(holder) :: x
  integer :: w(3000000), i
  integer, allocatable :: z(:)
  do i = 1, 3000000
    w(i) = i
  end do
  associate (y => w*2)
    print *, y(7), lbound(y)
  end associate
  allocate (z, source=w + 1)
  print *, z(7), lbound(z)
  x = holder(w - 1)
  print *, x%v(7)
  z(3000001 - w) = 5
  print *, z(7)
end program
