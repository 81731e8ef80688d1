! A matrix product, written as it stands in a textbook.
program products
  implicit none
  integer, parameter :: n = 900
  real(8), allocatable :: a(:,:), b(:,:), c(:,:)
  integer :: i, j, k
  allocate (a(n,n), b(n,n), c(n,n))
  do j = 1, n
    do i = 1, n
      a(i,j) = mod(i + 2*j, 7)
      b(i,j) = mod(i*j, 5)
    end do
  end do
  do i = 1, n
    do j = 1, n
      c(i,j) = 0
      do k = 1, n
        c(i,j) = c(i,j) + a(i,k)*b(k,j)
      end do
    end do
  end do
  print '(a, f16.1)', 'sum of the product', sum(c)
end program products
