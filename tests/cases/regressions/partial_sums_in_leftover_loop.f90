! Model-written. A second run leaves alone the partial sums of a loop that does the columns left over from a jam.
subroutine reflect(m, n, a)
  implicit none
  integer :: m, n, i, j, k
  real(8) :: a(m, n), s
  do k = 1, n
    do j = n, k + 1, -1
      s = 0
      do i = k, m
        s = s + a(i, k)*a(i, j)
      end do
      do i = k, m
        a(i, j) = a(i, j) - s/(m - k + 1)*a(i, k)
      end do
    end do
    a(k, k) = 0
  end do
end subroutine

program main
  implicit none
  real(8), allocatable :: a(:, :)
  integer :: n
  n = 150 + command_argument_count()
  allocate (a(n, n), source=1d0)
  call reflect(n, n, a)
  print *, sum(a)
end program
