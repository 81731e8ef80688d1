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
    real(wp), allocatable, save :: half(:,:)
    if (.not. allocated(half)) half = b%q
    call sweeps(b%n, b%q, b%cx, b%cy, half)
  end subroutine
  elemental real(wp) function flux(c, ql, sl, qr, sr)
    real(wp), intent(in) :: c, ql, sl, qr, sr
    flux = max(c, 0.0_wp)*(ql + 0.5_wp*(1 - c)*sl) + min(c, 0.0_wp)*(qr - 0.5_wp*(1 + c)*sr)
  end function
  subroutine sweeps(n, q, cx, cy, p)
    integer, intent(in) :: n
    real(wp), intent(inout) :: q(0:n+1,0:n+1), p(0:n+1,0:n+1)
    real(wp), intent(in) :: cx(0:n,n), cy(n,0:n)
    real(wp) :: s(0:n+1), f(0:n), sn, fn
    integer :: i, j, last
    !$omp parallel private(s, f, sn, fn, i, last)
    s = 0
    !$omp do schedule(static)
    do j = 1, n
      s(1:n) = van_leer(q(1:n,j) - q(0:n-1,j), q(2:n+1,j) - q(1:n,j))
      f = flux(cx(:,j), q(0:n,j), s(0:n), q(1:n+1,j), s(1:n+1))
      p(1:n,j) = q(1:n,j) - (f(1:n) - f(0:n-1))
    end do
    last = -1
    !$omp do schedule(static)
    do j = 1, n
      if (j /= last + 1) then
        do i = 1, n
          sn = 0
          if (j > 1) sn = van_leer(p(i,j-1) - p(i,j-2), p(i,j) - p(i,j-1))
          s(i) = van_leer(p(i,j) - p(i,j-1), p(i,j+1) - p(i,j))
          f(i) = flux(cy(i,j-1), p(i,j-1), sn, p(i,j), s(i))
        end do
      end if
      if (j < n) then
        !$omp simd private(sn, fn)
        do i = 1, n
          sn = van_leer(p(i,j+1) - p(i,j), p(i,j+2) - p(i,j+1))
          fn = flux(cy(i,j), p(i,j), s(i), p(i,j+1), sn)
          q(i,j) = p(i,j) - (fn - f(i))
          s(i) = sn; f(i) = fn
        end do
      else
        q(1:n,j) = p(1:n,j) - (flux(cy(:,j), p(1:n,j), s(1:n), p(1:n,j+1), 0.0_wp) - f(1:n))
      end if
      last = j
    end do
    !$omp end parallel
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
