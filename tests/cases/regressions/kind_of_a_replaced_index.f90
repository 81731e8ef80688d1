! An index that gives way to an expression is asked for its %KIND.
program kind_of_a_replaced_index
  implicit none
  integer, parameter :: n = 40
  real(8) :: a(n, n), b(n, n), c(n, n)
  integer :: i, j, k
  a = 1
  b = 2
  c = 0
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)*(k%kind + j%kind)
      end do
    end do
  end do
  print *, nint(sum(c))
end program
