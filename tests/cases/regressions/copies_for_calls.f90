! A section that is not contiguous is stored back after a call, unless the interface says INTENT(IN).
integer function lead(v)
  integer :: v(*)
  lead = v(1)
end function
module m
  type cell
    integer :: x, y
  end type
contains
  integer function lead_in(v)
    integer, intent(in) :: v(*)
    lead_in = v(1)
  end function
  integer function length(v)
    integer :: v(:)
    length = size(v)
  end function
  subroutine shaped(a)
    integer :: a(:), i
    integer, external :: lead
    ! expect: serial
    do i = 2, size(a)
      a(i) = lead(a) + i
    end do
  end subroutine
end module
program p
  use m
  implicit none
  integer :: a(2, 200), r(200), i
  integer, external :: lead
  type(cell) :: c(200)
  a = 1; c = cell(1, 2)
  call shaped(a(1, :))
  ! expect: serial
  do i = 1, 200
    c(i)%x = length(c%x) + i
  end do
  ! expect: parallel
  do i = 1, 200
    r(i) = lead(a(1, :)) + i
  end do
  ! expect: parallel
  do i = 2, 200
    a(2, i) = lead_in(a(2, :)) + i
  end do
  print *, sum(a), sum(r), sum(c%x)
end program
