subroutine columns(a, total)
  real(8) :: a(1000,1000), total, top
  integer :: j
  do j = 1, 1000
    top = maxval(a(:,j))
    a(:,j) = a(:,j) / top
    total = total + top
  end do
end subroutine
