! The first check fails, so nothing is stored into the constants, and nothing may be put back into them.
subroutine factor(n, a, x, ok)
  real(8) :: a(n, n), x(n)
  logical :: ok
  ok = .false.
  do k = 1, n
    if (a(k, k) <= 0) return
    do i = k + 1, n
      a(i, k) = a(i, k)/a(k, k)
      x(i) = x(i) - a(i, k)*x(k)
    end do
    do j = k + 1, n
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)
      end do
    end do
  end do
  ok = .true.
end
! Nor does the first step store here, and the second check fails.
subroutine solve(n, a, b)
  real(8) :: a(n, n), b(n, n)
  do j = 1, n
    if (a(j, j) <= 0) return
    do k = 1, j - 1
      do i = 1, n
        b(i, j) = b(i, j) - b(i, k)*a(k, j)
      end do
    end do
  end do
end
real(8), parameter :: a(40, 40) = -1, x(40) = 1
real(8) :: c(40, 40) = -1
logical :: ok
call factor(40 - command_argument_count(), a, x, ok)
c(1, 1) = 1
call solve(40 - command_argument_count(), c, a)
print *, ok
end
