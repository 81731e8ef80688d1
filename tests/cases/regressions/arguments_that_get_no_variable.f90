! The shapes of these arguments are only estimated, and a pointer cannot be given a copy.
program arguments_that_get_no_variable
  implicit none
  type ion
    real(8) :: r(3)
  end type
  integer, parameter :: n = 300
  type(ion), target :: p(n)
  real(8) :: x(6, n), z(n)
  integer :: i, j, extents(2)
  x = reshape([(mod(i, 7), i = 1, 6*n)], [6, n])
  p = [(ion(x(:3, i)), i = 1, n)]
  z = 0
  extents = [2, 3]
  do j = 1, 4
    do i = 1, n
      z(i) = z(i) + corner(reshape(x(:, i), extents))
    end do
  end do
  print *, nint(sum(z))
  do j = 1, 4
    do i = 1, n
      z(i) = z(i) + corner(spread(x(:3, i), 1, 2))
    end do
  end do
  print *, nint(sum(z))
  do j = 1, n
    do i = 1, n
      z(i) = aint(z(i)/2) + weighed(p(i)%r + 1) + pointed(p(i)%r)*weighed(p(i)%r)
    end do
  end do
  print *, nint(sum(z))
contains
  pure real(8) function corner(u)
    real(8), intent(in) :: u(:, :)
    corner = u(1, 1) + 2*u(2, 1) + 3*u(1, 2) + size(u, 1)
  end function
  pure real(8) function weighed(u)
    real(8), intent(in) :: u(3)
    weighed = u(1) + 2*u(2) + 3*u(3)
  end function
  pure real(8) function pointed(u)
    real(8), pointer, intent(in) :: u(:)
    pointed = u(1)
  end function
end program
