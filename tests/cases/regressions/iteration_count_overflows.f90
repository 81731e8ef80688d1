! OpenMP counts the iterations in the kind of the index, which the distance between the bounds may not fit.
program p
  implicit none
  integer(1) :: n, i
  integer(2) :: m, h, by
  integer :: lo, hi, k, counts(5)
  character(60) :: text = '100 20000 7 -2000000000 2000000000'
  read (text, *) n, m, by, lo, hi
  counts = 0
  do i = -n, n
    counts(1) = counts(1) + 1
  end do
  do i = n, -n
    counts(2) = counts(2) + 1
  end do
  do h = m, -m, -by
    counts(3) = counts(3) + 1
  end do
  do k = lo, hi, 1000000
    counts(4) = counts(4) + 1
  end do
  do h = 1, m
    counts(5) = counts(5) + 1
  end do
  print *, counts
end program
