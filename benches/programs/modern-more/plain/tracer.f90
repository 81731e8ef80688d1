! A tracer wound up by a vortex in a closed basin: split MUSCL scheme, van Leer limiter.
module transport
  implicit none
  integer, parameter :: wp = kind(1.0d0)
  type :: basin
    integer :: n
    real(wp), allocatable :: q(:,:), cx(:,:), cy(:,:)  ! tracer; Courant numbers on faces
  contains
    procedure :: setup, advance
  end type
contains
  elemental real(wp) function van_leer(a, b)
    real(wp), intent(in) :: a, b
    van_leer = (a*abs(b) + abs(a)*b)/(abs(a) + abs(b) + 1.0e-30_wp)
  end function
  subroutine setup(b, n)
    class(basin), intent(out) :: b
    integer, intent(in) :: n
    real(wp), parameter :: pi = acos(-1.0_wp)
    real(wp), allocatable :: psi(:,:)
    integer :: i, j
    b%n = n
    allocate(b%q(0:n+1,0:n+1), b%cx(0:n,n), b%cy(n,0:n), psi(0:n,0:n))
    do concurrent (j = 0:n, i = 0:n)
      psi(i,j) = 0.6_wp*n/pi*(sin(pi*i/n)*sin(pi*j/n))**2
    end do
    b%cx = psi(:,1:n) - psi(:,0:n-1)
    b%cy = psi(0:n-1,:) - psi(1:n,:)
    do concurrent (j = 0:n+1, i = 0:n+1)
      b%q(i,j) = merge(1.0_wp, 0.1_wp, hypot(i - 0.5_wp*n, j - 0.72_wp*n) < 0.15_wp*n)
    end do
  end subroutine
  subroutine advance(b)
    class(basin), intent(inout) :: b
    real(wp), allocatable :: s(:,:), fx(:,:), fy(:,:)
    integer :: n
    n = b%n
    allocate(s(0:n+1,0:n+1), source=0.0_wp)
    allocate(fx(0:n,n), fy(n,0:n))
    associate (q => b%q, cx => b%cx, cy => b%cy)
      s(1:n,1:n) = van_leer(q(1:n,1:n) - q(0:n-1,1:n), q(2:n+1,1:n) - q(1:n,1:n))
      fx = max(cx, 0.0_wp)*(q(0:n,1:n) + 0.5_wp*(1 - cx)*s(0:n,1:n)) &
         + min(cx, 0.0_wp)*(q(1:n+1,1:n) - 0.5_wp*(1 + cx)*s(1:n+1,1:n))
      q(1:n,1:n) = q(1:n,1:n) - (fx(1:n,:) - fx(0:n-1,:))
      s(1:n,1:n) = van_leer(q(1:n,1:n) - q(1:n,0:n-1), q(1:n,2:n+1) - q(1:n,1:n))
      fy = max(cy, 0.0_wp)*(q(1:n,0:n) + 0.5_wp*(1 - cy)*s(1:n,0:n)) &
         + min(cy, 0.0_wp)*(q(1:n,1:n+1) - 0.5_wp*(1 + cy)*s(1:n,1:n+1))
      q(1:n,1:n) = q(1:n,1:n) - (fy(:,1:n) - fy(:,0:n-1))
    end associate
  end subroutine
end module
program tracer
  use transport
  implicit none
  integer, parameter :: n = 480, nsteps = 120
  type(basin) :: b
  integer :: step
  call b%setup(n)
  do step = 1, nsteps
    call b%advance()
  end do
  print '(3es20.10)', sum(b%q(1:n,1:n)**2), sum(b%q(1:n/2,1:n)), maxval(b%q)
end program
