! An element that a statement function reads is not kept in a scalar.
subroutine work(c, a, n, j)
  implicit none
  integer :: n, i, k, j
  real(8) :: c(n), a(n, n), damp, x
  damp(x) = x - c(j)/4
  do i = 1, n
    do k = 1, n
      c(j) = c(j) + damp(a(k, i))
    end do
  end do
end subroutine
program p
  implicit none
  integer :: n
  real(8), allocatable :: c(:), a(:, :)
  n = 301 + command_argument_count()
  allocate (c(n), a(n, n))
  c = 1; a = 2
  call work(c, a, n, n - 3)
  print *, sum(c)
end program
