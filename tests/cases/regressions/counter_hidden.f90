! A counter, or what it goes by, may be read or changed under another name.
module ticks
  integer :: tick, pace
contains
  subroutine hurry()
    pace = pace + 1
  end subroutine
  integer function now()
    now = tick
  end function
end module
program p
  use ticks
  implicit none
  integer, parameter :: n = 200
  integer :: a(n*n), i, j, k, m, twin, seen, steps(2), by
  integer, target :: step, held
  integer, pointer :: alias
  equivalence (m, twin)
  seen(k) = k + j
  a = 0
  j = 0
  do i = 1, n
    j = j + 2
    a(j) = seen(i)
  end do
  call show
  j = 0; step = 1; alias => step
  do i = 1, n
    j = j + step
    a(j) = i
    alias = mod(i, 3) + 1
  end do
  call show
  held = 0; alias => held
  do i = 1, n
    held = held + 2
    a(held) = alias
  end do
  call show
  j = 0; m = 1
  do i = 1, n
    j = j + m
    a(j) = i
    twin = mod(i, 3) + 1
  end do
  call show
  j = 0; by = 1
  associate (stride => by)
    do i = 1, n
      j = j + stride
      a(j) = i
      by = mod(i, 3) + 1
    end do
  end associate
  call show
  j = 0; steps = 1
  associate (strides => steps)
    do i = 1, n
      j = j + strides(1)
      a(j) = i
      steps(1) = mod(i, 3) + 1
    end do
  end associate
  call show
  j = 0
  associate (place => j)
    do i = 1, n
      j = j + 3
      a(j) = place
    end do
    print *, place
  end associate
  call show
  j = 0; pace = 1
  do i = 1, n
    j = j + pace
    a(j) = i
    call hurry
  end do
  call show
  tick = 0
  do i = 1, n
    tick = tick + 2
    a(tick) = now()
  end do
  print *, now()
  j = 0
  do i = 1, n
    j = j + 2
    a(j) = hosted()
  end do
  call show
  block
    integer, parameter :: wide = selected_int_kind(15)
    integer(wide) :: far
    far = 5
    do i = 1, n
      far = far + 3
      a(far) = i
    end do
    print *, far
  end block
  call show
contains
  subroutine show
    integer :: at
    print *, j, sum([(mod(at, 7)*a(at), at = 1, n*n)])
  end subroutine
  integer function hosted()
    hosted = j
  end function
end program
