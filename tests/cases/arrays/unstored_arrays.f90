! An array that is computed where it is read must come from its operands as they were.
module unstored
  implicit none
contains
  pure function slope(u, h) result(d)
    integer, intent(in) :: u(0:), h
    integer :: d(size(u)), n
    n = size(u)
    d(2:n-1) = (u(2:) - u(:n-3))*h
    d(1) = u(1) - u(0)
    d(n) = d(1) + u(n-1)
  end function
  subroutine fluxes(h, q, n)
    integer :: n, h(n), q(n), f(n-1), g(n-1)
    f = q(2:) - h(:n-1)
    g = h(2:)*2 + q(:n-1)
    ! array: threaded
    h(2:n-1) = h(2:n-1) - (f(2:) - f(:n-2))
    ! array: threaded
    q(2:n-1) = q(2:n-1) - (g(2:) - g(:n-2))
  end subroutine
  subroutine changed_factor(a, b, k)
    integer :: a(8), b(8), t(8), k
    t = a*k
    b = cshift(t, 1)
    k = k + 1
    a = cshift(t, -1) + k
  end subroutine
  subroutine partly(a)
    integer :: a(8), t(8)
    t = 7
    print *, a(1)
    t(2:) = a(:7)
    a = cshift(t, 1)
  end subroutine
  subroutine renamed(a)
    integer :: a(8), t(8)
    associate (s => t(:))
      t = a*2
      a = cshift(t, 1)
      s = 1
      a = a + cshift(t, 2)
    end associate
  end subroutine
  subroutine pairs(x, f, g)
    integer :: x(:), f(:), g(:)
    integer, allocatable :: d(:,:)
    d = spread(x, 1, size(x)) - spread(x, 2, size(x))
    ! array: threaded
    f = sum(d**2, 2)
    g = sum(abs(d), 2)
    print *, shape(d)
  end subroutine
end module
program unstored_arrays
  use unstored
  implicit none
  integer :: h(8) = [3, 1, 4, 1, 5, 9, 2, 6], q(8) = [2, 7, 1, 8, 2, 8, 1, 8], f(8), k = 2
  call fluxes(h, q, 8)
  print *, h, q
  call changed_factor(h, q, k)
  call partly(h)
  call renamed(q)
  print *, h, q
  ! array: threaded
  h = h + slope(h + q, 2)
  call pairs(h, q, f)
  print *, h, q, f
end program
