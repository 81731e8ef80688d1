! A mask sees no store of its FORALL, a section that moves is still stored, and an assumed size has no extent.
program stale_values
  implicit none
  integer :: a(8), b(8), c(8), w(8), i, j, k
  a = [(i, i = 1, 8)]
  b = a
  c = 0
  w = 1
  ! array: kept
  forall (i = 1:8, j = 1:8, b(i) == j) b(i) = j + 1
  print *, b
  do k = 1, 3
    w(k:k+3) = a(1:4)
    b(1:4) = b(1:4) + w(k:k+3)
    c(1:4) = c(1:4) + w(1:4)
  end do
  call raise(a, 2, 6)
  print *, a, b, c
contains
  subroutine raise(x, first, last)
    integer :: first, last, x(first:*)
    ! array: threaded
    x(:last) = x(:last) + 1
  end subroutine
end program
