! The threads copy an assumed-shape array only when it is contiguous.
program negative_stride_copy
  implicit none
  integer :: h(8)
  h = 0
  call tally(h)
  call tally(h(8:1:-1))
  print *, h
contains
  subroutine tally(counts)
    integer, intent(inout) :: counts(:)
    integer :: i
    ! expect: parallel
    do i = 1, 1000
      counts(mod(i*i, 8) + 1) = counts(mod(i*i, 8) + 1) + 1
    end do
  end subroutine
end program
