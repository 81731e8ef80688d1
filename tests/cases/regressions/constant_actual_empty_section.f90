! A section that may be empty is no proof that its array can be stored into.
subroutine cleared_before(x, n, h, m)
  integer :: x(n), h(4)
  h(1:m) = 0
  do i = 1, n
    if (x(i) <= m) h(x(i)) = h(x(i)) + 1
  end do
end
subroutine cleared_by_vector(x, n, h, m)
  integer :: x(n), h(4), v(m)
  v = 1
  h(v) = 0
  do i = 1, n
    if (x(i) <= m) h(x(i)) = h(x(i)) + 1
  end do
end
subroutine added_within(x, n, h, m)
  integer :: x(n), h(4)
  do i = 1, n
    h(:m) = h(:m) + x(i)
  end do
end
program p
  integer :: x(100000), g(4)
  integer, parameter :: none(4) = 0
  x = 1
  g = 0
  call cleared_before(x, 100000, none, 0)
  call cleared_by_vector(x, 100000, none, 0)
  call added_within(x, 100000, g, 2)
  call added_within(x, 100000, none, 0)
  print *, g
end
