! Allocation status and bounds are read, written and carried, in callees too.
module m
  integer, allocatable :: g(:)
  type box
    integer, allocatable :: v(:)
  end type
contains
  integer function g_size()
    g_size = size(g)
  end function
  integer function length(v)
    integer :: v(:)
    length = size(v)
  end function
end module
program p
  use m
  implicit none
  integer, allocatable :: w(:), low(:), t(:), u(:, :), s
  type(box) :: b(0:100)
  integer :: i, k, r(100)
  g = [1]; w = [1]
  ! expect: serial
  do i = 1, 100
    if (i == 40) g = [1, 2, 3]
    r(i) = g_size()
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, 100
    if (i == 40) w = [1, 2, 3]
    r(i) = length(w)
  end do
  print *, sum(r)
  b(0)%v = [1]
  ! expect: serial
  do i = 1, 100
    b(i)%v = [(k, k=0, length(b(i - 1)%v))]
  end do
  print *, size(b(100)%v)
  allocate (low(0:2))
  ! expect: serial
  do i = 1, 100
    low = [(k, k=1, 3 + mod(i, 2))]
    r(i) = low(1)
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, 100
    s = i
    r(i) = s
  end do
  print *, allocated(s)
  ! expect: parallel
  do i = 1, 100
    t = [(k, k=1, 3 + mod(i, 5))]
    r(i) = sum(t) + size(t)
  end do
  print *, sum(r)
  u = reshape([(k, k=1, 300)], [3, 100])
  ! expect: parallel
  do i = 1, size(u, 2)
    u(:, i) = size(u, 1)*u(:, i)
  end do
  print *, sum(u)
end program
