! Small loop nests to try transformations on.

subroutine multiply(n, a, b, c)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n,n), b(n,n)
  real(8), intent(inout) :: c(n,n)
  integer :: i, j, k
  do i = 1, n
    do j = 1, n
      do k = 1, n
        c(i,j) = c(i,j) + a(i,k)*b(k,j)
      end do
    end do
  end do
end subroutine multiply

subroutine apply(n, a, x, y)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n,n), x(n)
  real(8), intent(out) :: y(n)
  real(8) :: s
  integer :: i, k
  do i = 1, n
    s = 0
    do k = 1, n
      s = s + a(i,k)*x(k)
    end do
    y(i) = s
  end do
end subroutine apply

subroutine shift(n, a, b)
  implicit none
  integer, intent(in) :: n
  real(8), intent(inout) :: a(n), b(n)
  integer :: i
  do i = 2, n
    a(i) = 2*a(i)
    b(i) = a(i-1)
  end do
end subroutine shift

subroutine wave(n, a)
  implicit none
  integer, intent(in) :: n
  real(8), intent(inout) :: a(n,n)
  integer :: i, j
  do j = 2, n
    do i = 2, n
      a(i,j) = (a(i-1,j) + a(i,j-1))/2
    end do
  end do
end subroutine wave

subroutine slant(n, a)
  implicit none
  integer, intent(in) :: n
  real(8), intent(inout) :: a(n,n)
  integer :: i, j
  do j = 2, n
    do i = 1, n - 1
      a(i,j) = a(i+1,j-1)
    end do
  end do
end subroutine slant

subroutine smooth(n, steps, a, b)
  implicit none
  integer, intent(in) :: n, steps
  real(8), intent(inout) :: a(n), b(n)
  integer :: i, step
  do step = 1, steps
    do i = 2, n - 1
      b(i) = (a(i-1) + a(i) + a(i+1))/3
    end do
    do i = 2, n - 1
      a(i) = b(i)
    end do
  end do
end subroutine smooth

subroutine pairs(n, x, f)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  real(8), intent(inout) :: f(n)
  integer :: i, j
  do i = 1, n
    do j = 1, n
      if (j == i) cycle
      f(i) = f(i) + 1/(x(j) - x(i))
    end do
  end do
end subroutine pairs

subroutine choose(n, add, a)
  implicit none
  integer, intent(in) :: n
  logical, intent(in) :: add
  real(8), intent(inout) :: a(n)
  integer :: i
  do i = 1, n
    if (add) then
      a(i) = a(i) + 1
    else
      a(i) = 0
    end if
  end do
end subroutine choose
