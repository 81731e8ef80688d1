! With 3 for the first extent, a compiler would find a remainder by zero that is never reached.
module distances
  implicit none
contains
  subroutine measure(r, c, n)
    real(8) :: r(:, :), c(:, :), s
    integer :: n, i, j, k
    do j = 1, n
      do i = 1, n
        s = 0
        do k = 1, size(r, 1)
          if (r(k, i) > 99) s = s + r(1 + mod(k, size(r, 1) - 3), j)
          s = s + (r(k, i) - r(k, j))**2
        end do
        c(i, j) = s
      end do
    end do
  end subroutine
end module

program short_extent_in_a_divisor
  use distances
  implicit none
  real(8), allocatable :: r(:, :), c(:, :)
  integer :: n, i
  n = 200 + command_argument_count()
  allocate (r(3, n), c(n, n))
  r = reshape([(mod(i, 7), i = 1, 3*n)], [3, n])
  c = 0
  call measure(r, c, n)
  print *, nint(sum(c))
end program
