! The step of an inner loop may be zero while the loop around it has no iteration.
program zero_step_never_reached
  implicit none
  real :: a(100, 100), b(100, 100, 3)
  integer :: i, j, k, n, step
  a = 1
  b = 1
  n = command_argument_count()
  step = 2*command_argument_count()
  ! expect: parallel
  do i = 1, n
    do j = 1, 100, step
      a(i,j) = a(i,j) + 1
    end do
  end do
  ! expect: parallel
  do k = 1, min(n, 3)
    do j = 1, 100, step
      do i = 1, 100
        b(i,j,k) = sqrt(b(i,j,k)) + 1
      end do
    end do
  end do
  print *, sum(a), sum(b)
end program
