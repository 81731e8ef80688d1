! Model-written. Levels do not trade places where the test of the time loop changes the part that is copied.
logical function shrunk(k)
  implicit none
  integer, intent(inout) :: k
  k = k - 3
  shrunk = k > 20
end function

program main
  implicit none
  real(8), allocatable :: u(:, :), v(:, :)
  logical, external :: shrunk
  integer :: n, i, j, k
  n = 50 + command_argument_count()
  allocate (u(n, n), v(n, n), source=1d0)
  k = n
  do while (shrunk(k))
    do j = 2, k
      do i = 2, k
        v(i, j) = (u(i, j - 1) + u(i - 1, j + 1))/2 + j
      end do
    end do
    u(2:k, 2:k) = v(2:k, 2:k)
  end do
  print *, sum(u)
end program
