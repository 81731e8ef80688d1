! Flags that only callees name, or that reach them as arguments.
module options
  implicit none
  type switches
    logical :: trace = .false.
  end type
  type(switches) :: global
  logical :: timing = .false.
  logical, parameter :: never = .false.
  logical, private :: hidden = .false.
  integer :: ticks = 0, level = 0
contains
  subroutine tick()
    if (.not. timing) return
    ticks = ticks + 1
    print *, 'tick', ticks
  end subroutine
  subroutine whisper(j)
    integer :: j
    if (hidden) print *, 'hidden', j
  end subroutine
  subroutine set_hidden(value)
    logical :: value
    hidden = value
  end subroutine
end module
module kernels
  use options
  implicit none
contains
  subroutine column(v, j, loud)
    integer :: v(4), j, i
    logical :: loud
    logical :: local = .false.
    call tick()
    if (timing) ticks = ticks + 10
    do i = 2, 4
      v(i) = v(i-1) + j
    end do
    if (loud .or. never .or. local) print *, 'loud', v
    if (global%trace) print *, 'trace', j
    if (level > 2) print *, 'level', j
  end subroutine
  subroutine passes_on(v, j, verbosity)
    integer :: v(4), j, verbosity
    call column(v, j, verbosity > 0)
  end subroutine
  subroutine first_time(v)
    integer :: v(4)
    logical :: done = .false.
    if (.not. done) then
      print *, 'first'
      call finish(done)
    end if
    v(1) = v(1) + 1
  end subroutine
  subroutine finish(flag)
    logical :: flag
    flag = .true.
  end subroutine
  subroutine own_copy(v, loud)
    integer :: v(4)
    logical, value :: loud
    if (v(1) > 0) call finish(loud)
    if (loud) print *, 'copy', v(2)
  end subroutine
  subroutine all_cases(a, verbosity)
    integer :: a(4,8), verbosity, j
    ! expect: threaded
    do j = 1, 8
      call passes_on(a(:,j), j, verbosity)
    end do
    ! expect: serial
    do j = 1, 8
      call column(a(:,j), j, j == 7)
    end do
    ! expect: serial
    do j = 1, 8
      call first_time(a(:,j))
    end do
    ! expect: serial
    do j = 1, 8
      call own_copy(a(:,j), .false.)
    end do
    ! expect: serial
    do j = 1, 8
      a(1,j) = j
      call whisper(j)
    end do
  end subroutine
  subroutine other_meaning(a)
    integer :: a(4,8), j
    type timing
      integer :: unused
    end type
    ! expect: serial
    do j = 1, 8
      a(1,j) = a(1,j) + 1
      call tick()
    end do
  end subroutine
end module
program flags_in_callees
  use kernels
  implicit none
  integer :: a(4,8) = 1, round
  do round = 0, 5
    timing = round == 1
    global%trace = round == 2
    level = merge(3, 0, round == 3)
    call set_hidden(round == 5)
    call all_cases(a, merge(1, 0, round == 4))
    call other_meaning(a)
  end do
  print *, a, ticks
end program
