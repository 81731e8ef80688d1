! The procedure that a pointer stands for may name the record that it is given.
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
program record_through_a_procedure_pointer
  use states
  procedure(shift), pointer :: step
  do k = 1, 40
    allocate(s(k)%heat(1))
    s(k)%heat(1) = k
  end do
  step => shift
  call step(s(2 + command_argument_count()))
  print *, s(31)%heat
end program
