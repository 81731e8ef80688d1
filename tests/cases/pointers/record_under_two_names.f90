! A procedure may get one record under two names and store through its pointers: their targets are no part of it.
module states
  type state
    integer, pointer :: heat(:)
  end type
  type(state) :: s(40)
contains
  subroutine shift(x)
    type(state), intent(in) :: x(30)
    ! expect: serial
    do k = 1, 30
      x(k)%heat(1) = s(k)%heat(1) + k
    end do
  end subroutine
end module
program record_under_two_names
  use states
  do k = 1, 40
    allocate(s(k)%heat(1))
    s(k)%heat(1) = k
  end do
  call shift(s(2 + command_argument_count()))
  print *, s(31)%heat
end program
