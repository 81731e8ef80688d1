! A loop that reads a local allocatable string stays serial, unless the string is saved.
program shared_string_copy
  implicit none
  character(:), allocatable :: local
  character(:), allocatable, save :: kept
  integer :: a(300), i
  local = repeat('ab', 3)
  kept = local
  ! expect: serial
  do i = 1, 300
    a(i) = i + index(local, 'b')
  end do
  ! expect: parallel
  do i = 1, 300
    a(i) = a(i) + index(kept, 'b') + len(local)
  end do
  print *, sum(a)
end program
