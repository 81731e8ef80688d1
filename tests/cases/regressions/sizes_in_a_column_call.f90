! Model-written. SIZE is a default integer in a call that is written out, whatever the kind of the bounds.
module columns
  implicit none
contains
  subroutine filter(x)
    real(8) :: x(:)
    integer :: i
    do i = 2, size(x)
      x(i) = x(i)/4 + x(i - 1)/2 + merge(size(x), i, x(i) > 3)
    end do
  end subroutine

  subroutine damp(x, n)
    integer(2) :: n
    real(8) :: x(n)
    integer :: i
    do i = 2, size(x)
      x(i) = x(i)/4 + x(i - 1)/2 + size(x)*size(x)*size(x)
    end do
  end subroutine

  subroutine filter_all(a, long, short)
    integer(8) :: long
    integer(2) :: short
    real(8) :: a(40, 40)
    integer :: j
    do j = 1, 40
      call filter(a(2:long, j))
    end do
    do j = 1, 40
      call damp(a(:, j), short)
    end do
  end subroutine
end module

program main
  use columns
  implicit none
  real(8) :: a(40, 40)
  a = 1
  call filter_all(a, 40_8 + command_argument_count(), int(40 + command_argument_count(), 2))
  print *, a(40, :)
end program
