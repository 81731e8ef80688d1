! Branches in callees that end the run. None is taken.
module checks
  implicit none
contains
  subroutine require(ok, text)
    logical, intent(in) :: ok
    character(*), intent(in) :: text
    if (.not. ok) then
      print *, 'failed: ', text
      error stop 4
    end if
  end subroutine
  real function root(x)
    real, intent(in) :: x
    call require(x >= 0, 'a positive number')
    if (x > 1e6) stop 2
    root = sqrt(x)
  end function
  real function noisy(x)
    real, intent(in) :: x
    if (x > 38) print *, 'large'
    if (x < 0) error stop
    noisy = x
  end function
  real function done(x)
    real, intent(in) :: x
    if (x < 0) stop
    done = x
  end function
end module
program failing_callees
  use checks
  implicit none
  real :: a(40)
  integer :: i
  ! expect: parallel
  do i = 1, 40
    a(i) = root(real(i*i))
  end do
  ! expect: serial
  do i = 1, 40
    a(i) = root(a(i)) + noisy(a(i))
  end do
  ! expect: serial
  do i = 1, 40
    a(i) = done(a(i))
  end do
  print *, a(1), a(40)
end program
