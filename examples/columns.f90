subroutine columns(a, total)
  real(8) :: a(1000,1000), total, mean
  integer :: j
  do j = 1, 1000
    mean = sum(a(:,j)) / 1000
    a(:,j) = a(:,j) - mean
    total = total + mean
  end do
end subroutine
