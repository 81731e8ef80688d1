! An assumed-size array takes its size from the caller's ALLOCATE, if the bounds there still have their values.
module grid
  implicit none
  integer :: nx, ny, shrunk, late
  integer, allocatable :: field(:,:), other(:)
contains
  subroutine set_up()
    nx = 4 + command_argument_count()
    ny = 3 + command_argument_count()
    late = 30 + command_argument_count()
    allocate(field(-1:nx,0:ny), other(late))
  end subroutine
  subroutine change()
    late = 2
  end subroutine
  subroutine locate(c, at)
    integer :: c, at
    at = 1 + mod(c*7, 20)
  end subroutine
end module

program scatter_of_an_allocated_size
  use grid
  implicit none
  integer, allocatable :: passed(:), changed(:), twice(:), grown(:), stale(:)
  integer :: m, k, i
  call set_up()
  m = 20 + command_argument_count()
  k = m
  shrunk = m
  allocate(passed(m), changed(shrunk), twice(nx), grown(ny), stale(k))
  shrunk = 3
  k = 3
  call change()
  deallocate(twice)
  allocate(twice(m))
  grown = [(0, i = 1, m)]
  field = 1; other = 2; passed = 3; changed = 4; twice = 5; stale = 6
  call by_module(field, 9000)
  call by_dummy(passed, 9000, m)
  call bound_changed(changed, 9000)
  call changed_by_a_callee(other, 9000)
  call allocated_twice(twice, 9000, m)
  call assigned(grown, 9000)
  call dummy_changed(stale, 9000, k)
  print *, field, other, passed, changed, twice, grown, stale
end program

subroutine by_module(a, n)
  use grid, only: locate
  implicit none
  integer :: a(*), n, c, at
  ! expect: threaded
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine by_dummy(a, n, m)
  use grid
  implicit none
  integer :: a(*), n, m, c, at
  ! expect: threaded
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine bound_changed(a, n)
  use grid
  implicit none
  integer :: a(*), n, c, at
  ! expect: serial
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine changed_by_a_callee(a, n)
  use grid
  implicit none
  integer :: a(*), n, c, at
  ! expect: serial
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine allocated_twice(a, n, m)
  use grid
  implicit none
  integer :: a(*), n, m, c, at
  ! expect: serial
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine assigned(a, n)
  use grid
  implicit none
  integer :: a(*), n, c, at
  ! expect: serial
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine

subroutine dummy_changed(a, n, m)
  use grid
  implicit none
  integer :: a(*), n, m, c, at
  ! expect: serial
  do c = 1, n
    call locate(c, at)
    a(at) = a(at) + c
  end do
end subroutine
