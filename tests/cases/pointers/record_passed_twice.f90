! Two arguments may be the same records, if only the targets of their pointers are changed.
module states
  type state
    integer, pointer :: heat(:)
  end type
  type(state) :: s(40)
contains
  subroutine shift(x, y)
    type(state), intent(in) :: x(30), y(30)
    ! expect: serial
    do k = 1, 30
      x(k)%heat(1) = y(k)%heat(1) + k
    end do
  end subroutine
end module
program record_passed_twice
  use states
  do k = 1, 40
    allocate(s(k)%heat(1))
    s(k)%heat(1) = k
  end do
  call shift(s(2 + command_argument_count()), s)
  print *, s(31)%heat
end program
