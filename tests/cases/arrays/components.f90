! Components, arrays of records and associate names as operands.
program components
  implicit none
  type :: point
    integer :: x, y
  end type
  type :: grid
    integer, allocatable :: u(:,:), v(:,:)
  end type
  type(point) :: p(5)
  type(grid) :: g
  integer :: i
  p = [(point(i, i*i), i = 1, 5)]
  allocate(g%u(0:2,2))
  ! array: threaded
  p%x = p%y + p(5:1:-1)%x
  print *, p
  g%u = 1
  g%u(1,:) = 4
  print *, g%u
  ! array: threaded
  g%v = g%u + cshift(g%u, 1)
  print *, g%v, lbound(g%v)
  associate (q => g%u(1:,1))
    g%u(:1,1) = q + 1
  end associate
  print *, g%u
end program
