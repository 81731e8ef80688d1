! A callee with both a flag and a branch that fails.
module model
  implicit none
  logical :: debug = .false.
contains
  subroutine update(x)
    integer :: x
    if (debug) print *, 'update', x
    call check(x)
    if (x > 1000000) then
      print *, 'too large'
      error stop 2
    end if
    x = 2*x + 1
  end subroutine
  subroutine check(x)
    integer :: x
    character(12) :: text
    if (x < 0) then
      write (text, '(i0)') x
      print *, 'negative: ', trim(text)
      stop 3
    end if
  end subroutine
end module
program flags_and_checks
  use model
  implicit none
  integer :: a(16), i, round
  a = [(i, i = 1, 16)]
  do round = 1, 3
    debug = round == 2
    ! expect: threaded
    do i = 1, 16
      call update(a(i))
    end do
  end do
  print *, a
end program
