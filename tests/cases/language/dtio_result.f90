! An output procedure, run for an item that is no variable, reads what a loop left.
module shown
  implicit none
  integer :: last = 0
  type :: item
    integer :: k
  end type
  type :: box
    type(item) :: inner
  end type
  interface write(formatted)
    module procedure show
  end interface
contains
  subroutine show(x, unit, iotype, widths, iostat, iomsg)
    class(item), intent(in) :: x
    integer, intent(in) :: unit, widths(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(i8)', iostat=iostat) x%k + last
  end subroutine
  type(item) function made(k)
    integer, intent(in) :: k
    made%k = k
  end function
end module
program dtio_result
  use shown
  implicit none
  integer :: a(30), i
  type(box) :: b
  b%inner%k = 1
  ! expect: parallel
  do i = 1, 30
    last = 2*i
    a(i) = last
  end do
  print *, made(1)
  last = 0
  do i = 1, 30
    last = 3*i
    a(i) = a(i) + last
  end do
  print *, item(1)
  last = 0
  do i = 1, 30
    last = 4*i
    a(i) = a(i) + last
  end do
  print *, b%inner
  last = 0
  print *, sum(a)
end program
