! The parts of two blocked eliminations are planned apart, and must not declare the same names.
subroutine twice(n, x)
  integer :: n, x(n, n), i, j, k
  do k = 1, n
    do j = k + 1, n
      do i = k + 1, n
        x(i, j) = x(i, j) - mod(x(i, k), 3)*mod(x(k, j), 3)
      end do
    end do
  end do
  print *, sum(x)
  do k = 1, n
    do j = k + 1, n
      do i = k + 1, n
        x(i, j) = x(i, j) + mod(x(i, k), 5)*mod(x(k, j), 3)
      end do
    end do
  end do
  print *, sum(x)
end subroutine

program names_of_two_eliminations
  integer :: x(70*70) = 2
  call twice(70 - command_argument_count(), x)
end program
