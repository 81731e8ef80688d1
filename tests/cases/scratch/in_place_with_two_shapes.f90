! One array is passed as a matrix and as a vector. Their elements are compared by the distance from its start.
program in_place_with_two_shapes
  implicit none
  integer :: a(9, 20), k
  a = reshape([(mod(7*k, 23), k = 1, 180)], shape(a))
  call same_column(a, a, 8, 20)
  call drifting(a, a, 8, 20)
  call in_blocks(a, 8, 20)
  print *, a
end program
subroutine same_column(x, y, n, m)
  integer :: x(n + 1, m), y((n + 1)*m), t
  ! expect: threaded
  do k = 1, m
    t = sum(x(1:n, k))
    do i = 1, n
      y(i + (n + 1)*(k - 1)) = t + i
    end do
  end do
end subroutine
subroutine drifting(x, y, n, m)
  integer :: x(n + 1, m), y((n + 1)*m), t
  ! expect: serial
  do k = 1, m - 1
    t = sum(x(1:n, k))
    do i = 1, n
      y(i + 2 + (n + 1)*(k - 1)) = mod(t + i, 100)
    end do
  end do
end subroutine
! The IF keeps the last block within its column.
subroutine in_blocks(x, n, m)
  integer :: x(n + 1, m), first
  ! expect: threaded
  do k = 1, m
    do first = 1, n, 3
      last = first + 2
      if (last > n) last = n
      call raise(x(first, k), last - first + 1)
    end do
  end do
  ! expect: serial
  do k = 1, m - 1
    do first = 1, n, 3
      last = first + 2
      if (last < n + 2) last = n + 2
      call raise(x(first, k), last - first + 1)
    end do
  end do
end subroutine
subroutine raise(v, n)
  integer :: v(n)
  v = mod(v + sum(v), 100)
end subroutine
