! Model-written. A callee with no INTENT may get what cannot be changed, as long as its stores into that never run.
module sweeps
  implicit none
contains
  subroutine blend(u, v, n, clear)
    integer :: n, i, j
    logical :: clear
    real(8) :: u(n, n), v(n, n)
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = v(i, j)/2 + u(i, j)
        if (clear) u(i, j) = 0
      end do
    end do
  end subroutine

  subroutine steps(u, v, w, n, clear)
    integer :: n, t
    logical :: clear
    real(8), intent(in) :: u(n, n)
    real(8) :: v(n, n), w(n, n)
    do t = 1, 3
      call blend(u, v, n, clear)
      call blend(v, w, n, clear)
    end do
  end subroutine

  subroutine add(x, y, n, t, clear)
    integer :: n, t, i
    logical :: clear
    real(8) :: x(n), y(n)
    if (clear) t = 0
    do i = 1, n
      y(i) = y(i) + t*x(i)
    end do
  end subroutine

  subroutine products(u, v, n)
    integer :: n, t, j, k
    real(8) :: u(n, n), v(n, n)
    do t = 1, 2
      do j = 1, n
        do k = 1, n
          call add(u(:, k), v(:, j), n, t, .false.)
        end do
      end do
    end do
  end subroutine
end module

program main
  use sweeps
  implicit none
  real(8) :: u(40, 40), v(40, 40), w(40, 40)
  integer :: n
  n = 40 + command_argument_count()
  u = 1; v = 2; w = 3
  call steps(u, v, w, n, n < 0)
  call products(u, v, n)
  print *, sum(v), sum(w)
end program
