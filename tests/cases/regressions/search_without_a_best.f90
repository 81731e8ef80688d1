! A search that has no iteration needs no best value so far.
module searches
  implicit none
contains
  subroutine search(n, m, x, b, best, place)
    integer :: n, m, i, j
    real(8) :: x(n), b(n, m), t
    real(8), optional :: best
    integer, optional :: place
    do j = 1, m
      do i = 1, n
        t = x(i) + b(i, j)
        if (t < best) then
          best = t
          place = i
        end if
      end do
      if (j <= n) x(j) = x(j) - 1
    end do
  end subroutine
end module

program search_without_a_best
  use searches
  implicit none
  real(8) :: x(100), b(100, 9), best
  integer :: i, place, none
  none = command_argument_count()
  x = [(mod(7*i, 23), i = 1, 100)]
  b = 1
  best = 99
  call search(100 - none, 9, x, b, best, place)
  call search(none, 9, x, b)
  print *, nint(best), place
end program
