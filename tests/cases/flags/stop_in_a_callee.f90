! stop_is_failure holds for the STOPs of callees at any depth, with flags too, and only in its own loop.
module settings
  logical :: debug
end module

program stop_in_a_callee
  use settings
  implicit none
  real :: x(100)
  integer :: i
  debug = command_argument_count() > 0
  x = [(i, i = 1, 100)]
  !$telaio stop_is_failure
  ! expect: threaded
  do i = 1, 100
    call outer(x(i))
  end do
  ! expect: serial
  do i = 1, 100
    call outer(x(i))
  end do
  !$telaio stop_is_failure
  ! expect: threaded
  do i = 1, 100
    call traced(x(i))
  end do
  ! expect: serial
  do i = 1, 100
    call traced(x(i))
  end do
  !$telaio stop_is_failure
  ! expect: serial
  do i = 1, 100
    call talks(x(i))
  end do
  print *, x
end program

subroutine outer(x)
  real :: x
  call inner(x)
  x = x + 1
end subroutine

subroutine inner(x)
  real :: x
  if (x < 0) call give_up()
  if (x > 1e6) stop 'too large'
end subroutine

subroutine give_up()
  print *, 'negative'
  stop
end subroutine

subroutine traced(x)
  use settings
  real :: x
  if (debug) print *, x
  if (x > 1e7) stop 'far too large'
  call outer(x)
end subroutine

subroutine talks(x)
  real :: x
  call inner(x)
  if (x > 105) print *, x
end subroutine
