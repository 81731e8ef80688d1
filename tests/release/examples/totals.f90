! A table of products and its column totals.
program totals
  implicit none
  integer, parameter :: n = 12
  integer :: table(n,n), total(n), i, j
  do i = 1, n
    do j = 1, n
      table(i,j) = i*j
    end do
  end do
  do j = 1, n
    total(j) = 0
    do i = 1, n
      total(j) = total(j) + table(i,j)
    end do
  end do
  print *, total(1), total(n)
end program totals
