! Loops that timers around each loop would get wrong.
module waves
  implicit none
contains
  pure function ripple(x, n) result(y)
    real(8), intent(in) :: x
    integer, intent(in) :: n
    real(8) :: y
    integer :: term
    y = x
    do term = 1, n
      y = cos(y + exp(-y))
    end do
  end function
end module

program awkward
  use waves
  implicit none
  real(8) :: v(3,1000), total
  real(8), allocatable :: w(:)
  integer :: three, round, cell, side, search, outer, last
  read *, three
  v = 1
  total = 0
  do round = 1, 3000
    do cell = 1, 1000
      do side = 1, three
        v(side,cell) = v(side,cell) + round
      end do
    end do
  end do
  do outer = 1, 50
    do search = 1, 1000000
      total = total + 1
      if (search == outer) go to 10
    end do
10  continue
  end do
  w = v(1,:three*100)
  if (three < 0) w = 0
  last = 0
  do while (.true.)
    last = last + 1
    total = total + ripple(w(last), 100000 + last)
    if (last == 20) then
      print *, total, sum(v)
      stop
    end if
  end do
end program
