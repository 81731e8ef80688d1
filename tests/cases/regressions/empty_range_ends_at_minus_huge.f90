! No column is marked, so the loops over columns end at -huge(0) - 1. Nothing may be taken from that.
subroutine jammed(m, n, a, x, y, marks)
  integer :: marks(m)
  real(8) :: a(n, m), x(m), y(n)
  last = maxval(marks, mask=marks > 0)
  do j = 1, last
    do i = 1, n
      y(i) = y(i) + a(i, j)*x(j)
    end do
  end do
end
subroutine relaxed(m, n, a, b, marks)
  integer :: marks(m), step
  real(8) :: a(n, 0:m + 1), b(n, 0:m + 1)
  last = maxval(marks, mask=marks > 0)
  do step = 1, m
    do j = 1, last
      do i = 1, n
        b(i, j) = a(i, j - 1) - a(i, j + 1)
      end do
    end do
    do j = 1, last
      do i = 1, n
        a(i, j) = b(i, j)
      end do
    end do
  end do
end
subroutine summed(m, a, ends, y)
  integer :: ends(m)
  real(8) :: a(:, :), y(m), s
  do j = 1, m
    s = 0
    last = ends(j)
    do i = 1, last
      s = s + a(i, j)
    end do
    y(j) = s
  end do
end
interface
  subroutine summed(m, a, ends, y)
    integer :: ends(m)
    real(8) :: a(:, :), y(m)
  end
end interface
real(8) :: a(300, 302) = 1, b(300, 302) = 1, x(300) = 2, y(300) = 3
integer :: marks(300) = 0
n = 300 - command_argument_count()
call jammed(n, n, a, x, y, marks)
call relaxed(n, n, a, b, marks)
marks(:n/2) = -huge(0)
marks(n) = n
call summed(n, a, marks, x)
print *, sum(a), sum(x), sum(y)
end
