! The power at many frequencies of a signal that is sampled at uneven times.
program spectrum
  implicit none
  integer, parameter :: n = 9000, m = 4000
  real(8) :: t(n), y(n), power(m), w, c, s
  integer :: i, k
  do i = 1, n
    t(i) = i + 0.3d0*mod(7*i, 3)
    y(i) = 1 + mod(i, 17)
  end do
  do k = 1, m
    w = 3d0*k/m
    c = 0
    s = 0
    do i = 1, n
      c = c + y(i)*cos(w*t(i))
      s = s + y(i)*sin(w*t(i))
    end do
    power(k) = c*c + s*s
  end do
  print '(es20.12)', sum(power)
end program spectrum
