! Assigning a record copies its pointers, so no component is any record's own.
program records_that_are_copied
  implicit none
  type state
    real(8), pointer :: heat(:)
  end type
  type(state) :: s(40)
  integer :: b
  allocate(s(1)%heat(5))
  s(1)%heat = 0
  s(2:) = s(1)
  ! expect: serial
  do b = 1, 40
    s(b)%heat(1) = s(b)%heat(1)/2 + b
  end do
  print *, s(1)%heat(1)
end program
