! Loops for thread-loop and loop-sections.
module cells
  implicit none
  type :: grid
    real(8), allocatable :: h(:,:)
  end type
  integer :: table(9) = 1
contains
  subroutine box(n, a, total)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n,n,n), total
    real(8) :: s
    integer :: i, j, k
    do k = 1, n
      do j = 1, n
        do i = 1, n
          s = i + 2*j + 3*k
          a(i,j,k) = s
          total = total + s
        end do
      end do
    end do
    total = total + k
  end subroutine
  subroutine triangle(n, a, last)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n,n), last
    integer :: i, j
    do j = 1, n
      do i = 1, j
        a(i,j) = i - j
      end do
    end do
    do i = 1, n
      last = a(i,n)
    end do
  end subroutine
  subroutine columns(g, x, m)
    type(grid), intent(inout) :: g
    real(8), intent(in) :: x(:)
    integer, intent(in) :: m
    integer :: j, i
    do j = 2, size(x)
      call fill(m, g%h(:,j), x(j-1))
      block
        real(8) :: t
        t = sum([(x(j), i = 1, 2)])
        if (t > 0) g%h(1,j+1-1) = t
      end block
    end do
  end subroutine
  subroutine fill(m, column, value)
    integer, intent(in) :: m
    real(8), intent(out) :: column(:)
    real(8), intent(in) :: value
    integer :: i
    do i = 1, m
      column(i) = value*table(1)
    end do
  end subroutine
  subroutine peak(n, a, pick, best, at)
    integer, intent(in) :: n, pick(n)
    real(8), intent(in) :: a(0:*)
    real(8), intent(inout) :: best
    integer, intent(inout) :: at
    integer :: i
    do i = 1, n
      if (a(pick(i)) > best) then
        best = a(pick(i))
        at = i
      end if
    end do
  end subroutine
  subroutine row(n, a)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n)
    integer :: i
    do i = 1, n
      a(i) = a(i) + i
    end do
  end subroutine
end module
program by_hand
  use cells
  implicit none
  real(8) :: a(5,5,5), total, last, best
  type(grid) :: g
  integer :: j, at
  total = 0; best = -1; at = 0
  allocate(g%h(3,5), source=0d0)
  call box(0, a, total)
  call box(5, a, total)
  call triangle(5, a(:,:,1), last)
  call columns(g, a(:,2,2), 3)
  call peak(4, a, [30, 90, 90, 7], best, at)
  !$omp parallel do
  do j = 1, 5
    call row(5, a(:,j,3))
  end do
  call row(5, a(:,1,1))
  print *, total, last, sum(a), sum(g%h), best, at
end program
