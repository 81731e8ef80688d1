! A function's result that is a selector is finalized where the construct ends.
module guards
  implicit none
  integer :: shift = 0
  type :: guard
    integer :: k = 0
  contains
    final :: finish
  end type
contains
  subroutine finish(x)
    type(guard), intent(inout) :: x
    shift = 1
  end subroutine
  type(guard) function made()
    made%k = 1
  end function
end module
program final_changes_value
  use guards
  implicit none
  integer :: a(31), i
  a = 0
  associate (g => made())
    shift = 0
  end associate
  ! expect: serial
  do i = 1, 30
    a(i + shift) = a(i) + 1
  end do
  print *, sum(a)
end program
