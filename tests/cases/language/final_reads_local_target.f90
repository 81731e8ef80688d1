! A final procedure that runs on return reads a local through a pointer.
module watchers
  implicit none
  type :: watcher
    integer, pointer :: watched
  contains
    final :: finish
  end type
contains
  subroutine finish(x)
    type(watcher), intent(inout) :: x
    print *, x%watched
  end subroutine
  subroutine fill(a)
    integer, intent(out) :: a(30)
    integer, target :: last
    type(watcher) :: w
    integer :: i
    last = 0
    w%watched => last
    ! expect: parallel
    do i = 1, 30
      last = 2*i
      a(i) = last
    end do
  end subroutine
end module
program final_reads_local_target
  use watchers
  implicit none
  integer :: a(30)
  call fill(a)
  print *, sum(a)
end program
