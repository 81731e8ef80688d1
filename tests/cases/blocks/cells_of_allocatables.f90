! Cells of allocatable arrays that are passed by their first element. The ALLOCATE is in another procedure.
module fields
  implicit none
  integer, allocatable :: u(:,:,:), copy(:,:,:), two_ways(:,:,:), moved(:,:,:), lent(:,:,:), taken(:,:,:), low(:,:,:)
contains
  subroutine set_up(n)
    integer :: n
    integer, allocatable :: small(:,:,:), other(:,:,:)
    allocate(u(3,3,n), moved(3,3,n), lent(3,3,n), taken(3,3,n), low(0:2,3,n), small(2,3,n), other(2,3,n))
    if (n > 100) allocate(two_ways(3,3,n))
    if (n <= 100) allocate(two_ways(3,2,n))
    u = 1; small = 2; other = 3; two_ways = 4; low = 5
    copy = u
    taken = small
    call move_alloc(other, moved)
    call shrink(n=n, a=lent)
  end subroutine

  subroutine shrink(a, n)
    integer, allocatable :: a(:,:,:)
    integer :: n
    deallocate(a)
    allocate(a(2,2,n), source=6)
  end subroutine

  subroutine visit(j)
    integer :: j
    call turn(copy(1,1,j), j)
  end subroutine
end module

program cells_of_allocatables
  use fields
  implicit none
  integer :: n, j
  n = 12 + command_argument_count()
  call set_up(n + 2)
  ! expect: parallel
  do j = 1, n
    call turn(u(1,1,j), j)
  end do
  ! expect: parallel
  do j = 1, n
    call visit(j)
  end do
  ! expect: serial
  do j = 1, n
    call turn(two_ways(1,1,j), j)
  end do
  ! expect: serial
  do j = 1, n
    call turn(moved(1,1,j), j)
  end do
  ! expect: serial
  do j = 1, n
    call turn(lent(1,1,j), j)
  end do
  ! expect: serial
  do j = 1, n
    call turn(taken(1,1,j), j)
  end do
  ! expect: serial
  do j = 1, n
    call turn(low(1,1,j), j)
    low(0,1,j) = j
  end do
  print *, u, copy, two_ways, moved, lent, taken, low
end program

subroutine turn(a, k)
  implicit none
  integer :: a(3,3), k
  a = mod(3*transpose(a) + sum(a) + k, 101)
end subroutine
