! Small routines to try the flow analyses and the scalar phases on.

subroutine constants(flag, a)
  implicit none
  logical, intent(in) :: flag
  integer, intent(out) :: a(10)
  integer :: n, m, k
  n = 3
  m = 2*n
  k = 1
  if (flag) k = 2
  a(m) = k + n
end subroutine constants

subroutine repeats(a, b, x, y, z)
  implicit none
  real, intent(in) :: a, b
  real, intent(out) :: x, y, z
  x = a*b + 1
  y = a*b - 1
  z = x
end subroutine repeats

subroutine tangle(k)
  implicit none
  integer, intent(inout) :: k
  if (k > 5) goto 20
10 k = k + 1
20 k = 2*k
  if (k < 100) goto 10
end subroutine tangle

subroutine pack_triangle(n, a, packed)
  implicit none
  integer, intent(in) :: n
  real, intent(in) :: a(n,n)
  real, intent(out) :: packed(n*(n + 1)/2)
  integer :: i, j, next
  next = 0
  do j = 1, n
    do i = 1, j
      next = next + 1
      packed(next) = a(i,j)
    end do
  end do
end subroutine pack_triangle

subroutine clear(n, a)
  implicit none
  integer, intent(in) :: n
  real, intent(out) :: a(n)
  integer :: i
  do i = 1, n
    a(i) = 0
  end do
end subroutine clear

subroutine clear_twice(n, a, b)
  implicit none
  integer, intent(in) :: n
  real, intent(out) :: a(n), b(n)
  call clear(n, a)
  call clear(n, b)
end subroutine clear_twice
