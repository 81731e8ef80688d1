! Each statement reads all of its operands before it stores.
program overlapping_sides
  implicit none
  integer, target :: a(0:9), m(4,4)
  integer, pointer :: p(:)
  integer, allocatable :: u(:,:)
  integer :: i, k
  a = [(i*i, i = 0, 9)]
  m = reshape([(i, i = 1, 16)], [4, 4])
  allocate(u(-1:2,3:6))
  u(:,:) = m
  p => a(9:0:-1)
  ! array: threaded
  a(1:) = a(:8) + 1
  print *, a
  ! array: threaded
  a = p*2
  print *, a
  ! array: threaded
  a = a - a(3)
  print *, a
  ! array: threaded
  a(0:8:2) = a(1:9:2)
  print *, a
  ! array: threaded
  m = transpose(m) + m
  print *, m
  do k = 1, 2
    ! array: threaded
    u = u + cshift(u, 1, 1) - cshift(u, -1, 2)
    print *, u, lbound(u)
  end do
end program
