! Potential of an orbiting charge cloud in a grounded box: V-cycles with damped Jacobi.
module mg
  implicit none
  integer, parameter :: dp = selected_real_kind(15)
  type :: level
    integer :: n
    real(dp), allocatable :: u(:,:), f(:,:), r(:,:)  ! f carries the factor h**2; r is the second Jacobi buffer
  end type
contains
  subroutine jacobi(u, v, f, n)
    integer, intent(in) :: n
    real(dp), intent(in) :: u(0:n,0:n), f(0:n,0:n)
    real(dp), intent(inout) :: v(0:n,0:n)
    integer :: j
    !$omp parallel do if (n >= 128)
    do j = 1, n - 1
      v(1:n-1,j) = 0.2_dp*(u(1:n-1,j) + u(0:n-2,j) + u(2:n,j) + u(1:n-1,j-1) + u(1:n-1,j+1) + f(1:n-1,j))
    end do
  end subroutine
  subroutine restrict(u, f, fc, e, n, m)
    integer, intent(in) :: n, m
    real(dp), intent(in) :: u(0:n,0:n), f(0:n,0:n)
    real(dp), intent(inout) :: fc(0:m,0:m), e(0:m,0:m)
    real(dp) :: r(n-1,-1:1)
    integer :: j, k, jj, last
    last = -1
    !$omp parallel do if (n >= 128) schedule(static) private(r, k, jj) firstprivate(last)
    do j = 1, m - 1
      if (j == last + 1) r(:,-1) = r(:,1)
      do k = merge(0, -1, j == last + 1), 1
        jj = 2*j + k
        r(:,k) = f(1:n-1,jj) - 4*u(1:n-1,jj) + u(0:n-2,jj) + u(2:n,jj) + u(1:n-1,jj-1) + u(1:n-1,jj+1)
      end do
      fc(1:m-1,j) = r(2:n-2:2,0) + 0.5_dp*(r(1:n-3:2,0) + r(3:n-1:2,0) + r(2:n-2:2,-1) + r(2:n-2:2,1)) &
        + 0.25_dp*(r(1:n-3:2,-1) + r(3:n-1:2,-1) + r(1:n-3:2,1) + r(3:n-1:2,1))
      e(:,j) = 0
      last = j
    end do
  end subroutine
  subroutine prolong(u, e, n, m)
    integer, intent(in) :: n, m
    real(dp), intent(inout) :: u(0:n,0:n)
    real(dp), intent(in) :: e(0:m,0:m)
    integer :: i, j
    !$omp parallel do if (n >= 128)
    do j = 0, m - 1
      do i = 0, m - 1
        u(2*i,2*j) = u(2*i,2*j) + e(i,j)
        u(2*i+1,2*j) = u(2*i+1,2*j) + 0.5_dp*(e(i,j) + e(i+1,j))
        u(2*i,2*j+1) = u(2*i,2*j+1) + 0.5_dp*(e(i,j) + e(i,j+1))
        u(2*i+1,2*j+1) = u(2*i+1,2*j+1) + 0.25_dp*(e(i,j) + e(i+1,j) + e(i,j+1) + e(i+1,j+1))
      end do
    end do
  end subroutine
  recursive subroutine vcycle(g, l)
    type(level), intent(inout) :: g(:)
    integer, intent(in) :: l
    integer :: n
    n = g(l)%n
    call jacobi(g(l)%u, g(l)%r, g(l)%f, n)
    call jacobi(g(l)%r, g(l)%u, g(l)%f, n)
    if (l == 1) return
    call restrict(g(l)%u, g(l)%f, g(l-1)%f, g(l-1)%u, n, n/2)
    call vcycle(g, l - 1)
    call prolong(g(l)%u, g(l-1)%u, n, n/2)
    call jacobi(g(l)%u, g(l)%r, g(l)%f, n)
    call jacobi(g(l)%r, g(l)%u, g(l)%f, n)
  end subroutine
end module
program multigrid
  use mg
  implicit none
  integer, parameter :: top = 10, n = 2**top, nsteps = 7
  type(level) :: g(top)
  real(dp) :: x(0:n), gx(0:n), gy(0:n), energy
  integer :: i, l, m, step
  do l = 1, top
    m = 2**l
    g(l)%n = m
    allocate(g(l)%u(0:m,0:m), g(l)%f(0:m,0:m), g(l)%r(0:m,0:m))
    g(l)%u = 0; g(l)%f = 0; g(l)%r = 0
  end do
  x = [(real(i, dp)/n, i = 0, n)]
  energy = 0
  do step = 1, nsteps
    gx = exp(-60*(x - 0.5_dp - 0.2_dp*cos(0.1_dp*step))**2)
    gy = exp(-60*(x - 0.5_dp - 0.3_dp*sin(0.1_dp*step))**2)
    !$omp parallel do
    do l = 0, n
      g(top)%f(:,l) = gx*gy(l)/n**2
    end do
    do i = 1, 4
      call vcycle(g, top)
    end do
    !$omp parallel do reduction(+:energy)
    do l = 0, n
      energy = energy + 0.5_dp*sum(g(top)%u(:,l)*g(top)%f(:,l))
    end do
  end do
  print '(3es20.10)', energy, sum(g(top)%u), maxval(g(top)%u)
end program
