! A host's scalar can be private if no routine reads what the loop leaves in it.
program host_scalars
  implicit none
  integer, parameter :: n = 60
  integer :: a(n), i, spare, printed, passed_on, next_time, counted, half_set, in_test, step
  a = [(mod(7*i, 11) - 4, i = 1, n)]
  printed = 0; passed_on = 0; next_time = 0; half_set = 0; in_test = 0
  do step = 1, 2
    call dead()
    call also_dead()
    call read_by_host()
    call relay()
    call read_next_time()
    call set_in_part()
    call maybe_set(step > 5)
    print *, printed, half_set
  end do
  if (leaves() + 0 > 0) print *, in_test
  call counts()
  print *, sum(a), counted
contains
  subroutine dead()
    ! expect: threaded
    do i = 1, n
      if (a(i) > 0) then
        spare = a(i) + i
        a(i) = mod(spare*spare, 13) - 4
      end if
    end do
  end subroutine
  subroutine also_dead()
    ! expect: threaded
    do i = 1, n
      if (a(i) < 0) cycle
      spare = 3*a(i)
      a(i) = mod(spare, 7) - 2
    end do
  end subroutine
  subroutine read_by_host()
    ! expect: serial
    do i = 1, n
      if (a(i) < 0) printed = i
    end do
  end subroutine
  subroutine relay()
    call read_by_sibling()
    call sibling()
  end subroutine
  subroutine read_by_sibling()
    ! expect: serial
    do i = 1, n
      if (a(i) < 0) passed_on = i
    end do
  end subroutine
  subroutine sibling()
    print *, passed_on
  end subroutine
  subroutine read_next_time()
    print *, next_time
    ! expect: serial
    do i = 1, n
      if (a(i) < 0) next_time = i
    end do
  end subroutine
  subroutine set_in_part()
    ! expect: serial
    do i = 1, n
      if (a(i) < 0) half_set = i
    end do
  end subroutine
  subroutine maybe_set(wanted)
    logical, intent(in) :: wanted
    if (wanted) half_set = 0
  end subroutine
  integer function leaves()
    ! expect: serial
    do i = 1, n
      if (a(i) < 0) in_test = i
    end do
    leaves = 1
  end function
  subroutine counts()
    ! expect: threaded
    do counted = 1, n
      a(counted) = a(counted) + 1
    end do
  end subroutine
end program
