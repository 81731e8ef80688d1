! A name that is made from a long one is legal.
subroutine multiply(a, b, c, n)
  implicit none
  integer :: n, i, k, the_column_of_the_result_that_is_being_worked_on_now
  real(8) :: a(n, n), b(n, n), c(n, n)
  do the_column_of_the_result_that_is_being_worked_on_now = 1, n
    do i = 1, n
      do k = 1, n
        c(i, the_column_of_the_result_that_is_being_worked_on_now) = &
          c(i, the_column_of_the_result_that_is_being_worked_on_now) + &
          a(k, i)*b(k, the_column_of_the_result_that_is_being_worked_on_now)
      end do
    end do
  end do
end subroutine
program p
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  n = 101 + command_argument_count()
  allocate (a(n, n), b(n, n), c(n, n))
  a = 1; b = 2; c = 0
  call multiply(a, b, c, n)
  print *, sum(c)
end program
