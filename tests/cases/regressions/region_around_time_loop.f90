! One region may stand around a time loop only if every thread counts its steps alike.
module steps
  integer :: own
  !$omp threadprivate(own)
end module steps
program sweeps
  use steps
  implicit none
  integer, parameter :: nx = 300, ny = 300
  real(8), save :: u(nx,ny) = 1, v(nx,ny) = 2
  real(8) :: e(nx)
  integer :: i, j, n, counter
  own = 3 + command_argument_count()
  do n = 1, own
    do j = 1, ny
      e(1) = u(1,j)
      do i = 2, nx
        e(i) = u(i,j) + 1/(2 + e(i-1))
      end do
      do i = nx - 1, 1, -1
        v(i,j) = e(i) + 0.5d0*v(i+1,j) + 0.5d0*v(i,j)
      end do
    end do
  end do
  associate (step => counter)
  do step = 1, 3
    do j = 1, ny
      e(1) = u(1,j)
      do i = 2, nx
        e(i) = u(i,j) + 1/(2 + e(i-1))
      end do
      do i = nx - 1, 1, -1
        v(i,j) = e(i) + 0.5d0*v(i+1,j) + 0.5d0*v(i,j)
      end do
    end do
  end do
  end associate
  print '(f12.1)', sum(v)
end program sweeps
