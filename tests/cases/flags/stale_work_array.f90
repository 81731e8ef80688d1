! With the flag on, the callee prints what the call before left in its work array, so that cannot be THREADPRIVATE.
module scratch
  implicit none
  integer :: w(4) = 0
  logical :: debug = .false.
contains
  subroutine flip(v)
    integer :: v(4), i
    if (debug) print *, w
    do i = 1, 4
      w(i) = v(5-i)
    end do
    do i = 1, 4
      v(i) = w(i) + i
    end do
  end subroutine
end module
program stale_work_array
  use scratch
  implicit none
  integer :: a(4,9), j, round
  a = reshape([(j, j = 1, 36)], [4, 9])
  do round = 1, 2
    debug = round == 2
    ! expect: serial
    do j = 1, 9
      call flip(a(:,j))
    end do
  end do
  print *, a
end program
