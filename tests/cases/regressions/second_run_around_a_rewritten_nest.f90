! The loop that gets threads cuts the first two statements off a window that has no fusion as a whole.
subroutine cleared(n, m, a, b, c, w, v)
  real(8) :: a(m, m), b(m, m), c(m, m), w(m), v(200)
  w = 1
  v = 0
  do j = 1, m
    if (c(j, 1) /= 0) c(:n, j) = max(9d0, matmul(a(:n, :), b(:, j))) + c(n, j)
  end do
end
program second
  integer, parameter :: m = 18
  real(8) :: a(m, m) = 1, b(m, 26) = 2, c(0:515) = 3, w(m), v(200)
  n = 26 + command_argument_count()
  call multiply(c)
  call cleared(n - 17, n - 8, a, b, c, w, v)
  call called(n - 17, n - 8, a, b, c, w, v)
  print *, sum(c), sum(w), sum(v)
contains
  ! Once the inner nest is rewritten, the outer loop looks like a scatter.
  subroutine multiply(c)
    integer(2) :: j
    integer(8) :: i, k, place
    real(8) :: c(0:*)
    place = 0
    do j = 1, n
      do i = 1, m
        place = place + 1
        do k = 1, m
          c(place) = c(place) + a(i, k)*b(k, j)
        end do
      end do
      place = place + 1
    end do
  end subroutine
end
! So do calls of a procedure that has been rewritten.
subroutine called(n, m, a, b, c, w, v)
  real(8) :: a(m, m), b(m, m), c(m, m), w(m), v(200)
  w = 1
  v = 0
  call filter(b)
  call filter(b)
contains
  subroutine filter(b)
    real(8) :: b(:, :)
    integer :: i, j
    do j = 1, m
      i = 2
      do while (i <= n)
        a(i, j) = a(i - 1, j)/2 + b(i, j)*c(i, j)
        i = i + 1
      end do
    end do
  end subroutine
end
