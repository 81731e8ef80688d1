! An assignment keeps the bounds of an array that has its shape, and otherwise allocates it.
module reallocating
contains
  subroutine double(x, y)
    real, intent(in) :: x(:)
    real, allocatable :: y(:)
    ! array: threaded
    y = 2*x
  end subroutine
  subroutine copy(x, y)
    real, allocatable :: x(:), y(:)
    y = x
  end subroutine
end module
program reallocation
  use reallocating
  implicit none
  real, allocatable :: x(:), y(:)
  allocate(x(-2:2))
  x(:) = [1, 2, 3, 4, 5]
  call double(x, y); print *, y, lbound(y)
  deallocate(y); allocate(y(7:11))
  call double(x, y); print *, y, lbound(y)
  call double(x(0:), y); print *, y, lbound(y)
  call double(x(2:1), y); print *, size(y)
  call copy(x, y); print *, y, lbound(y)
  y = y(0:)*2
  print *, y, lbound(y)
end program
