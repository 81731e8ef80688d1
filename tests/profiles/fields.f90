! The sizes are read, so only a profile can tell which level has the iterations.
program fields
  implicit none
  real(8), allocatable :: few(:,:), many(:,:), line(:)
  integer :: cells, kinds, steps, step, i
  read *, cells, kinds, steps
  allocate(few(cells,kinds), many(kinds,cells), line(cells))
  do i = 1, cells
    few(i,:) = 1d0/i
    many(:,i) = 2d0/i
    line(i) = 3d0/i
  end do
  do step = 1, steps
    call react(few, cells, kinds)
    call decay(many, kinds, cells)
    call sweep(line, cells)
    do i = 1, cells, 4
      call nudge(many(:,i), kinds)
    end do
  end do
  if (steps < 0) call restart(few, cells, kinds)
  print '(3f16.6)', few(1,1), many(1,1), line(cells)
end program

subroutine react(a, n, m)
  integer :: n, m, i, k
  real(8) :: a(n,m)
  do k = 1, m
    do i = 1, n
      a(i,k) = exp(-a(i,k))
    end do
  end do
end subroutine

subroutine decay(a, n, m)
  integer :: n, m, i, k
  real(8) :: a(n,m)
  do k = 1, m
    do i = 1, n
      a(i,k) = exp(-a(i,k))
    end do
  end do
end subroutine

subroutine sweep(a, n)
  integer :: n, i
  real(8) :: a(n)
  do i = 2, n
    a(i) = exp(-a(i-1))
  end do
end subroutine

subroutine nudge(a, n)
  integer :: n, i
  real(8) :: a(n)
  integer, save :: calls = 0
  calls = calls + 1
  do i = 1, n
    a(i) = exp(-a(i))
  end do
end subroutine

subroutine restart(a, n, m)
  integer :: n, m, i, k
  real(8) :: a(n,m)
  do k = 1, m
    do i = 1, n
      a(i,k) = cos(a(i,k))
    end do
  end do
end subroutine
