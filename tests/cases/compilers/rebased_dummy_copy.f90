! No clause names an assumed-shape array that does not start at 1.
program rebased_dummy_copy
  implicit none
  integer :: w(4), r(1000)
  call fill(w, r)
  print *, w, sum(r)
contains
  subroutine fill(work, r)
    integer, intent(inout) :: work(0:), r(1000)
    integer :: i
    ! expect: serial
    do i = 1, 1000
      work = i
      r(i) = work(0) + sum(work)
    end do
  end subroutine
end program
