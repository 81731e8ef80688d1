! The locals of a BLOCK are finalized where it is left, not where it starts.
module guards
  implicit none
  integer :: last = 0, seen = 0, shift = 0
  type :: guard
    integer :: k = 0
  contains
    final :: finish
  end type
contains
  subroutine finish(x)
    type(guard), intent(inout) :: x
    seen = seen + last
    shift = 1
  end subroutine
end module
program final_at_end_block
  use guards
  implicit none
  integer :: a(31), i
  a = 0
  block
    type(guard) :: g
    g%k = 1
    do i = 1, 30
      last = 2*i
      a(i) = last
    end do
    shift = 0
  end block
  last = 0
  ! expect: serial
  do i = 1, 30
    a(i + shift) = a(i) + 1
  end do
  print *, seen, sum(a)
end program
