! The loops' units use only the procedures of a module, so a public flag needs a USE of its own.
module clock
  implicit none
  private
  public :: tick, whisper, switch
  integer, public :: level = 0
  logical :: hidden = .false.
contains
  subroutine tick(k)
    integer :: k
    if (level > 0) print *, 'tick', k
    k = k + 1
  end subroutine
  subroutine whisper(k)
    integer :: k
    if (hidden) print *, 'hidden', k
    k = k + 1
  end subroutine
  subroutine switch(on)
    logical :: on
    hidden = on
    level = merge(1, 0, on)
  end subroutine
end module
module solver
  use clock, only: tick
  implicit none
contains
  subroutine sweep(a)
    integer :: a(8), i
    ! expect: threaded
    do i = 1, 8
      call tick(a(i))
    end do
    ! expect: threaded
    do i = 8, 1, -2
      call tick(a(i))
    end do
  end subroutine
end module
program flag_out_of_sight
  use clock, only: whisper, switch
  use solver
  implicit none
  integer :: a(8) = [1, 2, 3, 4, 5, 6, 7, 8], i, round
  do round = 1, 2
    call switch(round == 2)
    call sweep(a)
    ! expect: threaded
    do i = 1, 8
      call tick(a(i))
    end do
    ! expect: serial
    do i = 1, 8
      call whisper(a(i))
    end do
  end do
  print *, a
end program
