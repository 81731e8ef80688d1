! Model-written. The test of a size must not stand for a neighbour's test that its iterations are apart.
subroutine both(k, x, y)
  implicit none
  integer :: k, i, step
  real(8) :: x(20000), y(-9000:20000)
  do step = 1, 3
    do i = 1, 2000
      x(i) = sin(x(i + k)) + cos(x(i + k)) + exp(-abs(x(i + k)))
    end do
    do i = -5000, k
      y(i) = sqrt(y(i) + 1)
    end do
  end do
end subroutine

program main
  implicit none
  real(8) :: x(20000), y(-9000:20000)
  integer :: i, k
  character(8) :: text = '1700'
  read (text, *) k
  x = [(mod(i, 9), i = 1, 20000)]
  y = 1
  if (k > 0) call both(k, x, y)
  print '(2f12.3)', sum(x), sum(y)
end program
