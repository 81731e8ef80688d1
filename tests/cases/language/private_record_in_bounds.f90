program private_record_in_bounds
  implicit none
  type cursor
    integer :: last, value
  end type
  type(cursor) :: c
  integer :: i, out(40)
  c%last = 40
  ! expect: parallel
  do i = 1, c%last
    call set(c, i)
    out(i) = c%value
  end do
  print *, out
contains
  subroutine set(c, i)
    type(cursor), intent(inout) :: c
    integer, intent(in) :: i
    c%value = i*i
  end subroutine
end program
