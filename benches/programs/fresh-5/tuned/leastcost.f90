! Least-cost routes across a terrain, moving east, north or north-east, tabulated by dynamic
! programming for a range of penalties on climbing and descending.
program routes
  implicit none
  integer, parameter :: m = 1100, n = 1000, ncase = 70
  real(8), allocatable :: z(:,:), cost(:,:)
  real(8) :: corner, edges
  integer :: i, j, c
  allocate (z(0:m,0:n), cost(0:m,0:n))
  !$omp parallel do
  do j = 0, n
    do i = 0, m
      z(i,j) = 0.5d0*mod(i/13 + 2*(j/17), 9) + 0.03d0*mod(7*i + 3*j + i*j, 41)
    end do
  end do
  ! Costs to the far corner and to the northern edge.
  corner = 0
  edges = 0
  !$omp parallel do reduction(+:corner, edges)
  do c = ncase, 1, -40
    call tabulate(m, n, c, min(c, 40), c == ncase, z, cost, corner, edges)
  end do
  print '(ES20.12)', corner, edges, sum(cost)
end program routes

! Cases top, top-1, ... run side by side on one rolling column; only the last case's table is kept.
subroutine tabulate(m, n, top, nc, keep, z, cost, corner, edges)
  implicit none
  integer, parameter :: nl = 40
  integer, intent(in) :: m, n, top, nc
  logical, intent(in) :: keep
  real(8), intent(in) :: z(0:m,0:n)
  real(8), intent(inout) :: cost(0:m,0:n), corner, edges
  real(8), parameter :: root2 = 1.4142135623730951d0
  real(8) :: col(nl,0:m), penalty(nl), left(nl), old(nl), dw, ds, dd, below
  integer :: i, j, l
  penalty = [(0.1d0*max(top + 1 - l, 1), l = 1, nl)]
  col(:,0) = 0
  do i = 1, m
    col(:,i) = col(:,i-1) + 1 + penalty*abs(z(i,0) - z(i-1,0))
  end do
  if (keep) cost(:,0) = col(1,:)
  do j = 1, n
    old = col(:,0)
    left = old + 1 + penalty*abs(z(0,j) - z(0,j-1))
    col(:,0) = left
    do i = 1, m
      dw = abs(z(i,j) - z(i-1,j))
      ds = abs(z(i,j) - z(i,j-1))
      dd = abs(z(i,j) - z(i-1,j-1))
      !$omp simd private(below)
      do l = 1, nl
        below = col(l,i)
        left(l) = min(left(l) + (1 + penalty(l)*dw), &
                      min(below + (1 + penalty(l)*ds), old(l) + (root2 + penalty(l)*dd)))
        old(l) = below
        col(l,i) = left(l)
      end do
    end do
    if (keep) cost(:,j) = col(1,:)
  end do
  corner = corner + sum(col(1:nc,m))
  edges = edges + sum(col(1:nc,:))
end subroutine tabulate
