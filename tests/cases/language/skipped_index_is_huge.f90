! huge(0) says that no index is skipped, and one more than that overflows.
program skipped_index_is_huge
  implicit none
  integer :: a(100, 100), y(100), i, j, skipped, pass
  a = 1
  y = 0
  skipped = huge(0) - command_argument_count()
  do pass = 1, 3
    ! expect: parallel
    do i = 1, 100
      do j = 3, 100
        if (j == skipped) cycle
        y(i) = y(i) + a(j,i)
      end do
    end do
    print *, sum(y)
    skipped = merge(-skipped, 7, pass == 1)
  end do
end program
