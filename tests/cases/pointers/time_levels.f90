! Swaps and rotations keep time levels apart, until one is aimed at another.
program time_levels
  implicit none
  integer, parameter :: n = 40
  integer, target :: one(n), two(n)
  integer, pointer :: old(:), now(:), new(:), held(:)
  integer :: i, step
  old => one; now => two; allocate(new(n))
  old = 1; now = [(i, i = 1, n)]; new = 0
  do step = 1, 5
    ! expect: parallel
    do i = 2, n - 1
      new(i) = mod(now(i-1) + now(i+1) + old(i+1), 101)
    end do
    held => old; old => now; now => new; new => held
    if (step == 3) call swap(now, old)
  end do
  ! expect: serial
  do i = 2, n
    held(i) = new(i-1) + 1
  end do
  ! expect: serial
  do i = 2, n
    one(i) = old(i-1) + now(i-1) + new(i-1)
  end do
  do step = 1, 3
    ! expect: serial
    do i = 2, n
      new(i) = now(i-1) + 1
    end do
    now => old; old => new
  end do
  print *, one, two, new
contains
  subroutine swap(a, b)
    integer, pointer :: a(:), b(:), c(:)
    c => a; a => b; b => c
  end subroutine
end program
