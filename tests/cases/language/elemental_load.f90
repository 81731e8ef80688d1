! The scalar dummy of an elemental procedure stands for every element of its actual.
module marks
  implicit none
  type :: offset
    integer :: k
  end type
  integer :: g(40) = 0
contains
  impure elemental subroutine mark(x, i)
    type(offset), intent(in) :: x
    integer, intent(in) :: i
    g(x%k + i) = i
  end subroutine
end module
program elemental_load
  use marks
  implicit none
  type(offset) :: offsets(2)
  integer :: i
  offsets%k = [0, 10]
  ! expect: serial
  do i = 1, 30
    call mark(offsets, i)
  end do
  print *, sum(g)
end program
