! A table gives loops their end, which is -huge(0) for an empty one. No test before the nest can see that.
subroutine products(m, n, a, b, c, ends)
  integer :: ends(2)
  real(8) :: a(m, n), b(n, n), c(m, n, 2)
  do l = 1, 2
    do j = 1, n
      do k = 1, min(j, ends(l))
        do i = 1, m
          c(i, j, l) = c(i, j, l) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end do
end
subroutine relaxed(m, n, a, ends)
  integer :: ends(2)
  real(8) :: a(m, n)
  do l = 1, 2
    do j = 2, ends(l)
      do i = 2, m - 1
        a(i, j) = aint((a(i, j - 1) + a(i, j + 1) + a(i - 1, j) + a(i + 1, j) + i)/4)
      end do
    end do
  end do
end
subroutine boxes(m, n, a, b, ends)
  type box
    integer :: low, high
  end type
  type(box) :: parts(2)
  integer :: ends(2)
  real(8) :: a(m, n), b(n, n)
  parts%low = [huge(0), 1]
  parts%high = ends
  do l = 1, 2
    do j = parts(l)%low, parts(l)%high
      a(:, j) = a(:, j) + l
    end do
    do j = 1, parts(l)%high
      do k = 1, n
        do i = 1, m
          a(i, j) = a(i, j) + b(k, j)*i
        end do
      end do
    end do
  end do
end
real(8) :: a(200, 60) = 1, b(60, 60) = 2, c(200, 60, 2) = 0
integer :: ends(2)
none = command_argument_count()
ends = [-huge(0), 50]
call products(200 - none, 60 - none, a, b, c, ends)
call relaxed(200 - none, 60 - none, a, ends)
call boxes(200 - none, 60 - none, a, b, ends)
print *, sum(c), sum(a)
end
