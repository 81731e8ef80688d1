program heat
  use, intrinsic :: iso_c_binding, only: c_double
  use plate
  implicit none
  interface
    real(c_double) function edge_temperature(x) bind(c)
      import
      real(c_double), value :: x
    end function
  end interface
  real, allocatable :: a(:, :), b(:, :)
  integer :: i, step
  allocate (a(0:n+1, 0:n+1), source=0.0)
  do i = 1, n
    a(i, 0) = edge_temperature(real(i, c_double)/(n + 1))
  end do
  b = a
  do step = 1, 20
    call conduct(a, b)
    call conduct(b, a)
  end do
  print '(a, f12.3)', 'heat:', sum(a(1:n, 1:n))
end program
