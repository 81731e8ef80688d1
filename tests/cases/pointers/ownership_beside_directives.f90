! The directives of a first run copy no record, so a second run finds the same components to own their targets.
program ownership_beside_directives
  type state
    integer, pointer :: heat(:)
  end type
  type(state) :: s(40), total
  allocate(total%heat(2))
  total%heat(2) = 0
  do k = 1, 40
    allocate(s(k)%heat(1))
  end do
  ! expect: parallel
  do k = 1, 40
    s(k)%heat(1) = k
  end do
  do k = 1, 40
    total%heat(2) = total%heat(2) + k
  end do
  print *, s(31)%heat, total%heat(2)
end program
