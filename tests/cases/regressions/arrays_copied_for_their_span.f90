! gfortran copies all of an array in and out where its elements lie further apart than the dummy's type says.
module spans
  implicit none
  type base
    integer :: k = 0
  end type
  type, extends(base) :: wider
    integer :: other = 0
  end type
  type(wider), target :: records(300)
  integer, pointer :: field(:)
contains
  subroutine set_record(v, i)
    type(base) :: v(:)
    integer :: i
    v(i)%k = i
  end subroutine
  subroutine set_number(v, i)
    integer :: v(:), i
    v(i) = i
  end subroutine
  subroutine aim
    field => records%other
  end subroutine
  subroutine fill(objects)
    class(base) :: objects(:)
    integer, pointer :: same(:)
    integer :: i
    ! expect: serial
    do i = 1, 300
      call set_record(objects, i)
    end do
    ! expect: serial
    do i = 1, 300
      call set_number(field, i)
    end do
    same => field
    ! expect: serial
    do i = 1, 300
      call set_number(same, i)
    end do
  end subroutine
end module
program arrays_copied_for_their_span
  use spans
  type(wider) :: objects(300)
  call aim
  call fill(objects)
  print *, sum(objects%k), sum(records%other)
end program
