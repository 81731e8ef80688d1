! An object of a type with no final procedure may belong to an extension that has one.
module shapes
  implicit none
  integer :: finished = 0
  type :: base
    integer :: k = 0
  end type
  type, extends(base) :: counted
  contains
    final :: finish
  end type
contains
  subroutine finish(x)
    type(counted), intent(inout) :: x
    finished = mod(3*finished + x%k, 1001)
  end subroutine
  subroutine reset(x)
    class(base), intent(out) :: x
  end subroutine
  integer function copied(x, i)
    class(base), intent(in) :: x
    integer, intent(in) :: i
    class(base), allocatable :: own
    allocate (own, source=x)
    own%k = i
    copied = own%k
  end function
end module
program final_of_extension
  use shapes
  implicit none
  type(counted) :: c(30)
  integer :: a(30), i
  c%k = [(i, i = 1, 30)]
  ! expect: serial
  do i = 1, 30
    a(i) = copied(c(i), i)
  end do
  ! expect: serial
  do i = 1, 30
    call reset(c(i))
  end do
  print *, finished, sum(a)
end program
