! A mask is evaluated once, nothing is computed where it is false, and each assignment ends before the next.
program masks
  implicit none
  integer :: a(8), b(8), c(6,6), i, j
  a = [3, 0, -2, 5, 0, 1, -4, 2]
  b = [(i, i = 1, 8)]
  print *, a
  ! array: threaded
  where (a /= 0)
    a = 12/a - 4
    b = b + a
  elsewhere (b > 2)
    a = 7
  elsewhere
    b = -b
  end where
  print *, a, b
  ! array: kept
  where (a > 0)
    a = a + 1
    b = a(8:1:-1)
  end where
  print *, a, b
  ! array: kept
  where (b > 0)
    a = 1
    b = sum(a)
  end where
  print *, a, b
  ! array: threaded
  forall (j = 1:6, i = 1:6) c(i,j) = i + 10*j
  ! array: threaded
  forall (i = 2:5, j = 2:5) c(i,j) = c(i-1,j) + c(i,j+1)
  ! array: kept
  forall (i = 1:6, j = 1:6, i /= j) c(i,j) = c(j,i)
  print *, c
end program
