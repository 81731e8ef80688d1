! A strip of members works on copies, but must not store back into a constant that the program only reads.
subroutine advance(n, x, y)
  integer :: n, i, step
  real :: x(3, n), y(n)
  do step = 1, 9
    do i = 1, n
      y(i) = aint((y(i) + x(1, i) + x(2, i))/2)
      if (y(i) > 100) x(1, i) = 0
    end do
  end do
end subroutine

program constant_among_held_members
  real, parameter :: ones(3, 200) = 1
  real :: y(200) = 7
  call advance(200 - command_argument_count(), ones, y)
  print *, sum(y)
end program
