! Hazards behind flags in the loop itself. Each routine runs with its flag off, on, and off again.
module work
  implicit none
  integer, parameter :: m = 6, n = 9
  type settings
    logical :: verbose
    integer :: calls
  end type
  integer :: a(m,n) = 1, levels(3) = 0
contains
  subroutine logical_flag(debug)
    logical, intent(in) :: debug
    integer :: j, t
    t = -1
    ! expect: threaded
    do j = 1, n
      if (debug) print *, 'before', t
      t = 2*j
      a(:,j) = a(:,j) + t
      if (debug .and. mod(j, 4) == 0) then
        write (*, 10) j, sum(a)
10      format (2i8)
      end if
    end do
    print *, j
  end subroutine
  subroutine comparison(mode, opts, unit)
    character(*), intent(in) :: mode
    type(settings), intent(inout) :: opts
    integer, optional :: unit
    integer :: j
    ! expect: threaded
    do j = 1, n
      if (mode == 'trace' .or. levels(2) > 1) print *, j
      if (.not. opts%verbose) then
        a(1,j) = a(1,j) + 1
      else
        opts%calls = opts%calls + 1
        print *, opts%calls
      end if
      if (.not. present(unit)) cycle
      write (unit, *) a(1,j)
    end do
  end subroutine
  subroutine exit_behind_flag(check)
    logical, intent(in) :: check
    integer :: j
    ! expect: threaded
    do j = 1, n
      a(2,j) = a(2,j) + j
      if (check) then
        if (a(2,j) > 30) return
      end if
    end do
  end subroutine
  subroutine flag_changes(debug)
    logical :: debug
    integer :: j
    ! expect: serial
    do j = 1, n
      if (debug) print *, 'changed', j
      call turn_on(debug, j)
    end do
  end subroutine
  subroutine turn_on(flag, j)
    logical :: flag
    integer :: j
    if (j == 5) flag = .true.
  end subroutine
  subroutine flag_may_be_absent(debug, count)
    logical, optional :: debug
    integer :: count, j
    ! expect: serial
    do j = 1, count
      if (debug) print *, 'optional', j
      a(3,j) = j
    end do
  end subroutine
  subroutine either_will_do(debug)
    logical :: debug
    integer :: j
    ! expect: serial
    do j = 1, n
      if (debug .or. j == 3) print *, 'either', j
      a(4,j) = j
    end do
  end subroutine
end module
program flags_in_the_loop
  use work
  implicit none
  type(settings) :: opts
  logical :: on
  integer :: round
  opts%calls = 0
  do round = 1, 3
    on = round == 2
    opts%verbose = on
    call logical_flag(on)
    call comparison('quiet', opts)
    call exit_behind_flag(on)
    call either_will_do(on)
    call flag_changes(on)
  end do
  call comparison('trace', opts)
  call comparison('quiet', opts, 6)
  levels(2) = 2
  call comparison('quiet', opts)
  call flag_may_be_absent(count=0)
  print *, a
end program
