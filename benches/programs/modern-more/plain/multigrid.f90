! Potential of an orbiting charge cloud in a grounded box: V-cycles with damped Jacobi.
module mg
  implicit none
  integer, parameter :: dp = selected_real_kind(15)
  type :: level
    integer :: n
    real(dp), allocatable :: u(:,:), f(:,:), r(:,:)  ! f and r carry the factor h**2
  end type
contains
  subroutine smooth(u, f, n)
    integer, intent(in) :: n
    real(dp), intent(inout) :: u(0:,0:)
    real(dp), intent(in) :: f(0:,0:)
    integer :: sweep
    do sweep = 1, 2
      u(1:n-1,1:n-1) = 0.2_dp*(u(1:n-1,1:n-1) + u(0:n-2,1:n-1) + u(2:n,1:n-1) &
                             + u(1:n-1,0:n-2) + u(1:n-1,2:n) + f(1:n-1,1:n-1))
    end do
  end subroutine
  recursive subroutine vcycle(g, l)
    type(level), intent(inout) :: g(:)
    integer, intent(in) :: l
    integer :: n, m
    n = g(l)%n; m = n/2
    call smooth(g(l)%u, g(l)%f, n)
    if (l == 1) return
    associate (u => g(l)%u, f => g(l)%f, r => g(l)%r)
      r(1:n-1,1:n-1) = f(1:n-1,1:n-1) - 4*u(1:n-1,1:n-1) + u(0:n-2,1:n-1) + u(2:n,1:n-1) &
                     + u(1:n-1,0:n-2) + u(1:n-1,2:n)
      g(l-1)%f(1:m-1,1:m-1) = r(2:n-2:2,2:n-2:2) &
        + 0.5_dp*(r(1:n-3:2,2:n-2:2) + r(3:n-1:2,2:n-2:2) + r(2:n-2:2,1:n-3:2) + r(2:n-2:2,3:n-1:2)) &
        + 0.25_dp*(r(1:n-3:2,1:n-3:2) + r(3:n-1:2,1:n-3:2) + r(1:n-3:2,3:n-1:2) + r(3:n-1:2,3:n-1:2))
    end associate
    g(l-1)%u = 0
    call vcycle(g, l - 1)
    associate (u => g(l)%u, e => g(l-1)%u)
      u(0:n:2,0:n:2) = u(0:n:2,0:n:2) + e
      u(1:n:2,0:n:2) = u(1:n:2,0:n:2) + 0.5_dp*(e(0:m-1,:) + e(1:m,:))
      u(0:n:2,1:n:2) = u(0:n:2,1:n:2) + 0.5_dp*(e(:,0:m-1) + e(:,1:m))
      u(1:n:2,1:n:2) = u(1:n:2,1:n:2) + 0.25_dp*(e(0:m-1,0:m-1) + e(1:m,0:m-1) + e(0:m-1,1:m) + e(1:m,1:m))
    end associate
    call smooth(g(l)%u, g(l)%f, n)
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
    g(top)%f = spread(gx, 2, n + 1)*spread(gy, 1, n + 1)/n**2
    do i = 1, 4
      call vcycle(g, top)
    end do
    energy = energy + 0.5_dp*sum(g(top)%u*g(top)%f)
  end do
  print '(3es20.10)', energy, sum(g(top)%u), maxval(g(top)%u)
end program
