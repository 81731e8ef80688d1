! The work of a function in a bound is done once, and not in each iteration.
module counting
  implicit none
contains
  integer function positives(a, n)
    integer :: n, a(n), i
    positives = 0
    do i = 1, n
      if (a(i) > 0) positives = positives + 1
    end do
  end function
end module
program bound_calls_loops
  use counting
  implicit none
  integer :: a(50000), b(50000), j
  a = 1
  b = 0
  do j = 1, positives(a, 50000)
    b(j) = int(9*sin(1.0*j))
  end do
  print *, sum(b)
end program
