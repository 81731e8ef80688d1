! Array statements on arrays that are to be virtual.
program paged
  implicit none
  integer :: a(0:6,4), i, at(2)
  real(8), allocatable :: u(:,:), v(:,:)
  real(8) :: change, row(4)
  a = 3
  forall (i = 0:6) a(i,2) = i*i
  a(1:6,3) = a(0:5,2) + a(0:5,3)
  a(:,2) = a(6:0:-1,2)
  where (a > 10)
    a = -a
  elsewhere
    a = a + 1
  end where
  at = maxloc(a)
  i = sum(a*a)
  row = a(2,:)
  print *, at, i, row, size(a), lbound(a), ubound(a, 1)
  print *, allocated(u)
  allocate(u(0:5,0:5), source=0d0)
  u(:,0) = 1
  v = u
  do i = 1, 3
    v(1:4,1:4) = (u(0:3,1:4) + u(2:5,1:4) + u(1:4,0:3) + u(1:4,2:5))/4
    change = maxval(abs(v - u))
    u = v
    if (count(u > 0.3d0) > 9) print *, i, change
  end do
  u = 2*v(1:2,:)
  change = sum(u)
  print *, change, lbound(u), size(u, 1), lbound(v, 2), u(1,2)
  v = u(i-2:1,:) + 1
  print *, sum(v), size(v), 2*maxval(u), count(a > 0)
  deallocate(u)
  print *, allocated(u)
  call fresh(2)
  call fresh(5)
end program

subroutine fresh(n)
  implicit none
  integer, intent(in) :: n
  integer, allocatable :: w(:)
  integer :: total
  if (.not. allocated(w)) allocate(w(n))
  w = n
  total = sum(w)
  print *, total
end subroutine
