! A loop in a PURE procedure gets threads where the call is written out.
module kernels
  implicit none
  private :: wp, half
  integer, parameter :: wp = kind(1d0)
  real(wp), parameter :: half = 1/2.0_wp
contains
  pure subroutine smooth(x, y, weight)
    real(wp), intent(in) :: x(:), weight
    real(wp), intent(out) :: y(:)
    integer :: i
    y = 0
    do i = 2, size(x) - 1
      y(i) = weight*half*sum(x(i-1:i+1)) + 0.25_wp
    end do
  end subroutine
  pure integer function above(n, x, level)
    integer, intent(in) :: n
    real(wp), intent(in) :: x(n), level
    integer :: i
    above = 0
    do i = 1, n
      if (x(i) <= level) cycle
      above = above + i
    end do
  end function
  pure function reversed(a) result(r)
    real(wp), intent(in) :: a(:,:)
    real(wp) :: r(size(a, 1), size(a, 2))
    integer :: i, j
    do concurrent (j = 1:size(a, 2), i = 1:size(a, 1))
      r(i,j) = a(i, ubound(a, 2) + 1 - j)
    end do
  end function
  subroutine flip(b, c)
    real(wp), allocatable :: b(:,:), c(:,:)
    c = reversed(b)
    b = reversed(b)
  end subroutine
end module
program loops_in_pure_procedures
  use kernels
  implicit none
  real(8) :: x(0:39), y(-3:36), half
  real(8), allocatable :: b(:,:), c(:,:)
  integer :: i
  x = [(i, i = 1, 40)]; half = 8
  call smooth(y=y, x=x, weight=half/2)
  i = 30
  i = i + above(i, y, half)
  print *, i, int(4*y)
  allocate(b(0:1,5:24)); b = reshape(x, [2, 20])
  call flip(b, c); print *, lbound(c), int(c)
  deallocate(c); allocate(c(3:4,-9:10))
  call flip(b, c); print *, lbound(c), int(c), int(b)
end program
