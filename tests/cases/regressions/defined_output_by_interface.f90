! A WRITE runs the procedure that an interface block gives, which reads the last value of t.
module points
  implicit none
  integer :: t
  type point
    integer :: x
  end type
  interface write(formatted)
    module procedure show
  end interface
contains
  subroutine show(p, unit, iotype, list, iostat, iomsg)
    class(point), intent(in) :: p
    integer, intent(in) :: unit, list(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(2i8)', iostat=iostat) p%x, t
  end subroutine
end module
program p
  use points
  implicit none
  type(point) :: q
  integer :: i, a(1000)
  do i = 1, 1000
    t = mod(i, 7)
    a(i) = t*t
  end do
  q%x = sum(a)
  print *, q
  t = 0
end program
