! A SELECT TYPE in a threaded loop must name its selector.
program nameless_select_type
  implicit none
  type shape
    integer :: sides
  end type
  type, extends(shape) :: square
    integer :: width
  end type
  class(shape), allocatable :: it
  integer :: r(1000), i
  allocate (it, source=square(4, 2))
  r = 0
  ! expect: serial
  do i = 1, 1000
    select type (it)
    type is (square)
      r(i) = it%width*i
    end select
  end do
  ! expect: parallel
  do i = 1, 1000
    select type (that => it)
    type is (square)
      r(i) = r(i) + that%width
    end select
  end do
  print *, sum(r)
end program
