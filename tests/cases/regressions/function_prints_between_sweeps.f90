! Model-written. An assignment whose function prints does not move above the output that stands before it.
real(8) function noisy(k)
  implicit none
  integer, intent(in) :: k
  print *, 'noisy', k
  noisy = k
end function

program main
  implicit none
  real(8), allocatable :: u(:, :), v(:, :)
  real(8) :: x
  real(8), external :: noisy
  integer :: n, t, i, j
  n = 40 + command_argument_count()
  allocate (u(n, n), v(n, n), source=1d0)
  do t = 1, 2
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = u(i, j - 1) + u(i, j + 1)
      end do
    end do
    print *, 'step', t
    x = noisy(t)
    do j = 2, n - 1
      do i = 2, n - 1
        u(i, j) = v(i, j) + 1
      end do
    end do
  end do
  print *, x, sum(u)
end program
