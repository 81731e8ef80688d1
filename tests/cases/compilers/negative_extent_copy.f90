! The threads copy an allocatable array only when its extent cannot be negative.
program negative_extent_copy
  implicit none
  integer, allocatable :: w(:)
  integer :: r(1000), i
  allocate (w(command_argument_count() - 3))
  ! expect: parallel
  do i = 1, 1000
    w(:) = i
    r(i) = i + size(pack(w, w > 1))
  end do
  print *, sum(r)
end program
