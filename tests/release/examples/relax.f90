! Jacobi relaxation of Laplace's equation on a square with one hot side.
program relax
  implicit none
  integer, parameter :: n = 1200, sweeps = 300
  real(8), allocatable :: u(:,:), next(:,:)
  integer :: i, j, sweep
  allocate (u(n,n), next(n,n))
  u = 0
  u(:,1) = 100
  do sweep = 1, sweeps
    do i = 2, n - 1
      do j = 2, n - 1
        next(i,j) = (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))/4
      end do
    end do
    do i = 2, n - 1
      do j = 2, n - 1
        u(i,j) = next(i,j)
      end do
    end do
  end do
  print '(a, f14.4)', 'total heat', sum(u)
end program relax
