! A construct name hides an intrinsic.
subroutine multiply(a, b, c, n)
  real(8) :: a(n, n), b(n, n), c(n, n)
  min: do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(k, i)*b(k, j)
      end do
    end do
  end do min
end subroutine
program p
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  n = 101 + command_argument_count()
  allocate (a(n, n), b(n, n), c(n, n))
  a = 1; b = 2; c = 0
  call multiply(a, b, c, n)
  print *, sum(c)
end program
