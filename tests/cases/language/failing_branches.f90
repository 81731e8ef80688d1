! Branches that end the run. None is taken.
program failing_branches
  use iso_fortran_env, only: error_unit
  implicit none
  real(8) :: a(40), b(40), t
  integer :: i, j, n
  n = 40 + command_argument_count()
  a = 2
  ! expect: parallel
  do i = 1, n
    if (a(i) < 0) error stop 'negative'
    b(i) = sqrt(a(i) + i)
  end do
  ! expect: parallel
  do i = 1, n
    t = a(i) + b(i)
    do j = 1, 3
      if (t > 1000) then
        write (error_unit, *) 'too large at', i
        print *, t
        stop 3
      else if (t < -5) then
        call fatal('too small')
      end if
      t = t + j
    end do
    a(i) = t
  end do
  ! A bare STOP is a way to end well.
  ! expect: serial
  do i = 1, n
    if (a(i) < 0) stop
    a(i) = a(i) + 1
  end do
  ! The system takes this code for 0.
  ! expect: serial
  do i = 1, n
    if (a(i) < 0) stop 256
    a(i) = a(i) + 1
  end do
  ! The message may be all that happens.
  ! expect: serial
  do i = 1, n
    if (a(i) > 15.4) then
      print *, i
      if (b(i) < 0) error stop
    end if
  end do
  ! expect: serial
  do i = 1, n
    if (a(i) > 15.4) then
      print *, i
      if (b(i) > 0) cycle
      error stop
    end if
  end do
  ! Only the first iteration past the end is caught.
  ! expect: serial
  do i = 1, n
    if (i == 41) error stop 'full'
    b(i) = b(i) + 1
  end do
  ! expect: serial
  do i = 1, n
    if (a(i) > 15.4) call warn(i)
  end do
  print *, sum(a), sum(b)
contains
  subroutine fatal(text)
    character(*), intent(in) :: text
    write (error_unit, '(a)') text
    error stop 2
  end subroutine
  subroutine warn(k)
    integer, intent(in) :: k
    print *, k
    if (k > 0) return
    error stop 2
  end subroutine
end program
