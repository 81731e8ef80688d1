! Each loop here is parallel only when it has next to nothing to do, so none may be threaded under a test.
subroutine empty_sections(x, m, ld, lo, hi)
  integer :: ld, lo, hi, r, c
  real(8) :: x(ld, 5), m(ld, 5, 5)
  do r = 2, 5
    do c = 1, r - 1
      x(lo:hi, r) = x(lo:hi, r)/2 - m(lo:hi, r, c)*x(lo:hi, c)
    end do
  end do
end subroutine
subroutine idle_callee(n, m, u)
  real(8) :: u(m)
  do it = 1, n
    call relax(m, u)
  end do
end subroutine
subroutine relax(m, u)
  real(8) :: u(m)
  do i = 2, m
    u(i) = sin(u(i-1)) + u(i)
  end do
end subroutine
subroutine empty_band(n, k, a, x)
  real(8) :: a(n, n), x(n)
  do j = 1, n
    do i = max(1, j - k), j - 1
      x(j) = sin(x(j)) - a(i, j)*x(i)
    end do
    x(j) = x(j)/a(j, j)
  end do
end subroutine
subroutine enough_work_or_no_overlap(n, a)
  real(8) :: a(*)
  do i = 1, n
    a(i + 20) = sqrt(a(i))
  end do
end subroutine
subroutine step_is_the_distance(lo, hi, step, x)
  integer :: lo, hi, step
  real(8) :: x(*)
  do j = lo, hi, step
    x(j) = sin(x(j - step))
  end do
end subroutine
subroutine either_direction(n, is, x)
  real(8) :: x(0:n+1)
  do j = merge(1, n, is > 0), merge(n, 1, is > 0), is
    x(j) = sin(x(j - is))
  end do
end subroutine
subroutine empty_array(n, top, a)
  integer :: top
  real(8) :: a(top, top)
  do k = 1, n
    do j = 1, n
      do i = 1, min(n, k - 1)
        a(i, j) = min(a(i, j), a(i, k) + a(k, j) - 1)
      end do
      do i = max(1, k), n
        a(i, j) = min(a(i, j), a(i, k) + a(k, j) - 1)
      end do
      a(k, j) = a(k, k)
    end do
  end do
end subroutine
subroutine single_iteration(n, a)
  real(8) :: a(*)
  do k = 1, n, 48
    a(k + 48) = sqrt(a(k))
  end do
end subroutine
