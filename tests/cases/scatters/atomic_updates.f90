! Few updates for much work are made atomically, whatever the size of the array.
module tallies
  implicit none
  type detector
    integer, allocatable :: hits(:)
  end type
contains
  subroutine track(tally, weight, n)
    integer :: tally(*), n, p, step, x
    real(8) :: weight(0:*)
    ! expect: threaded
    do p = 1, n
      x = p
      do step = 1, 100
        x = mod(75*x + 74, 65537)
      end do
      if (x > 9) tally(1 + mod(x, 3)) = 2 + (tally(1 + mod(x, 3)) - p) + 1
      weight(mod(x, 2)) = weight(mod(x, 2)) - 0.5*p
    end do
  end subroutine
  subroutine detect(d, n)
    type(detector) :: d
    integer :: n, p, step, x
    ! expect: threaded
    do p = 1, n
      x = p
      do step = 1, 100
        x = mod(75*x + 74, 65537)
      end do
      x = 1 + mod(x, 3)
      d%hits(x) = d%hits(x) + 1
    end do
  end subroutine
  subroutine looks_at_the_tally(tally, n)
    integer :: tally(*), n, p, step, x
    ! expect: serial
    do p = 1, n
      x = p + tally(1)
      do step = 1, 100
        x = mod(75*mod(x, 65537) + 74, 65537)
      end do
      tally(1 + mod(x, 3)) = tally(1 + mod(x, 3)) + 1
    end do
  end subroutine
end module
program atomic_updates
  use tallies
  implicit none
  integer :: tally(3) = 0
  real(8) :: weight(2) = 0
  type(detector) :: d
  d%hits = [0, 0, 0]
  call track(tally, weight, 20000)
  call detect(d, 20000)
  tally = abs(tally)
  call looks_at_the_tally(tally, 50)
  print *, tally, weight, d%hits
end program
