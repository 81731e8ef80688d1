program heat
  use grid, only: n, spacing, advance
  real u(n)

  do i = 1, n
    u(i) = bump( i*spacing )   ! hottest in the middle
  end do
  call advance(u, steps=100)
  total = 0.0
  do i = 1, n
    ! The midpoint rule.
    total = total + u(i)*spacing
  end do
  print '(a, f9.5)', 'heat:', total
end program heat

function bump(x)
  bump = exp(-50.0*(x - 0.5)**2)
end function bump
