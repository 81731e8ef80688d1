! huge(0) stands for no limit, no band and no row, so new bounds must add nothing to it.
program huge_stands_for_no_limit
  implicit none
  real(8) :: a(0:120, 0:120), v(0:120, 0:120), y(120)
  integer :: i, j, step, n, none
  n = 119 - command_argument_count()
  none = huge(0) - command_argument_count()
  a = 1
  v = 0
  y = 0
  do j = 1, n
    do i = 1, min(j, none)
      y(i) = y(i) + a(i,j)
    end do
  end do
  print *, y(1), y(n)
  do j = 1, n
    do i = 1, min(n, none)
      a(i,j) = (a(i-1,j) + a(i,j-1))*0.5d0 + 1
    end do
  end do
  print *, a(n,n)
  do i = 1, n
    do j = max(1, i - none), n
      y(i) = y(i)*0.5d0 + a(i,j)
    end do
  end do
  print *, y(1), y(n)
  do step = 1, 70
    if (none <= n) a(1,none) = step
    do j = 1, n
      do i = 1, n
        v(i,j) = (a(i-1,j) + a(i,j-1) + a(i,j+1))*0.25d0
      end do
    end do
    do j = 1, n
      do i = 1, n
        a(i,j) = v(i,j) + v(i,j-1)*0.125d0
      end do
    end do
  end do
  print *, a(n,n)
end program
