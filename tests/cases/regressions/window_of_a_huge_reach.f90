! Twice the reach of the window is more than a default integer holds.
subroutine smooth(n, m, reach, x, y)
  implicit none
  integer :: n, m, reach, i, k
  real(8) :: x(n), y(n), s
  do i = 1, n
    s = 0
    do k = 0, m
      s = s + x(max(1, i - k - reach)) + x(min(n, i + k + reach))
    end do
    y(i) = s
  end do
end subroutine

program window_of_a_huge_reach
  implicit none
  real(8) :: x(3000), y(3000)
  integer :: i, none
  none = command_argument_count()
  x = [(mod(i, 7), i = 1, 3000)]
  call smooth(3000 - none, 40 - none, 2 - none, x, y)
  print *, nint(sum(y))
  call smooth(3000 - none, 40 - none, 1100000000 - none, x, y)
  print *, nint(sum(y))
end program
