! Least-cost routes across a terrain, moving east, north or north-east, tabulated by dynamic
! programming for a range of penalties on climbing and descending.
program routes
  implicit none
  integer, parameter :: m = 1100, n = 1000, ncase = 70
  real(8), allocatable :: z(:,:), cost(:,:)
  real(8) :: corner, edges
  integer :: i, j, c
  allocate (z(0:m,0:n), cost(0:m,0:n))
  do j = 0, n
    do i = 0, m
      z(i,j) = 0.5d0*mod(i/13 + 2*(j/17), 9) + 0.03d0*mod(7*i + 3*j + i*j, 41)
    end do
  end do
  ! Costs to the far corner and to the northern edge.
  corner = 0
  edges = 0
  do c = 1, ncase
    call tabulate(m, n, 0.1d0*c, z, cost)
    corner = corner + cost(m,n)
    edges = edges + sum(cost(:,n))
  end do
  print '(ES20.12)', corner, edges, sum(cost)
end program routes

subroutine tabulate(m, n, penalty, z, cost)
  implicit none
  integer, intent(in) :: m, n
  real(8), intent(in) :: penalty, z(0:m,0:n)
  real(8), intent(out) :: cost(0:m,0:n)
  real(8), parameter :: root2 = 1.4142135623730951d0
  real(8) :: west, south, diag
  integer :: i, j
  ! The two edges can be reached in only one way.
  cost(0,0) = 0
  do i = 1, m
    cost(i,0) = cost(i-1,0) + 1 + penalty*abs(z(i,0) - z(i-1,0))
  end do
  do j = 1, n
    cost(0,j) = cost(0,j-1) + 1 + penalty*abs(z(0,j) - z(0,j-1))
  end do
  do j = 1, n
    do i = 1, m
      west = cost(i-1,j) + 1 + penalty*abs(z(i,j) - z(i-1,j))
      south = cost(i,j-1) + 1 + penalty*abs(z(i,j) - z(i,j-1))
      diag = cost(i-1,j-1) + root2 + penalty*abs(z(i,j) - z(i-1,j-1))
      cost(i,j) = min(west, south, diag)
    end do
  end do
end subroutine tabulate
