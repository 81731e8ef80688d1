! Model-written. A constant argument must not reach a place where a compiler refuses it, though it is never reached.
module steps
  implicit none
contains
  subroutine relax(n, u, v, tau, q)
    integer :: n, q, i, j
    real(8) :: u(n, n), v(n, n), tau
    do j = 1, n
      do i = 1, n
        v(i, j) = u(i, j)
        if (tau > 0) v(i, j) = v(i, j)*(1/tau)
        if (q > 0) v(i, j) = v(i, j)*(10/q)
      end do
    end do
  end subroutine

  subroutine smooth(x, q)
    integer :: q, k
    real(8) :: x(3)
    do k = 1, q
      x(k) = x(k) + 12/q
    end do
    x(1) = sqrt(x(1) + x(2)*x(3))
  end subroutine
end module

program main
  use steps
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  integer :: n, j, step
  n = 40 + command_argument_count()
  allocate (a(n, n), b(n, n))
  a = 3
  do step = 1, 5
    call relax(n, a, b, 0d0, 5)
    call relax(n, b, a, 2d0, 0)
  end do
  do j = 1, n
    call smooth(a(1:3, j), 0)
  end do
  print *, anint(sum(a))
end program
