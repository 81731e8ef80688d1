! Constants turn the callee's output off, so no test is needed; or on, so no version is written.
module report
  implicit none
contains
  subroutine step(x, verbose, unit)
    integer :: x
    logical :: verbose
    integer, optional :: unit
    logical, parameter :: tracing = .false.
    integer :: iprint
    data iprint /0/
    x = 3*x + 1
    if (tracing .or. iprint > 0) print *, 'trace', x
    if (verbose) print *, 'verbose', x
    if (present(unit)) write (unit, *) x
  end subroutine
end module
program constant_flags
  use report
  implicit none
  logical, parameter :: on = .true.
  integer :: a(10), i
  a = [(i, i = 1, 10)]
  ! expect: threaded
  do i = 1, 10
    call step(a(i), .false.)
  end do
  ! expect: serial
  do i = 1, 10
    call step(a(i), on)
  end do
  ! expect: serial
  do i = 1, 10
    call step(a(i), .false., 6)
  end do
  ! expect: serial
  do i = 1, 10
    if (on) print *, i
    a(i) = a(i) + 1
  end do
  print *, a
end program
