! Smoothing a band of columns, for offload.lisp.
program offload
  implicit none
  integer, parameter :: n = 40
  real(8) :: u(n,n), v(n,n), change
  integer :: i, j, step
  do j = 1, n
    do i = 1, n
      u(i,j) = mod(i*j, 7)
    end do
  end do
  v = u
  do step = 1, 3
    call average(n, 10, 30, u, v, change)
    u = v
    print '(i2, 2f14.6)', step, change, sum(u)
  end do
end program offload

subroutine average(n, first, last, u, v, change)
  implicit none
  integer, intent(in) :: n, first, last
  real(8), intent(in) :: u(n,n)
  real(8), intent(inout) :: v(n,n)
  real(8), intent(out) :: change
  real(8) :: mean
  integer :: i, j
  change = 0
  do j = first, last
    do i = 2, n - 1
      mean = (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))/4
      change = change + abs(mean - u(i,j))
      v(i,j) = mean
    end do
  end do
end subroutine average
