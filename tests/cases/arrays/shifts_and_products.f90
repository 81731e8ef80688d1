! Shifts by more than the extent, boundaries, SPREAD, MATMUL and a function that stands for its expression.
module shifting
  integer, parameter :: dp = kind(1d0)
contains
  pure function difference(a) result(d)
    real(dp), intent(in) :: a(:,:)
    real(dp) :: d(size(a,1), size(a,2))
    d = 0.5_dp*(cshift(a, 1, 1) - cshift(a, -1, 1))
  end function
end module
program shifts_and_products
  use shifting, only: difference
  implicit none
  real(8) :: a(0:3,5), b(4,5), v(4), w(70,4), p(4,70)
  integer :: i, k
  a = reshape([(i*i, i = 1, 20)], [4, 5])
  w = reshape([(mod(i, 7), i = 1, 280)], [70, 4])
  do k = -5, 5, 5
    ! array: threaded
    b = cshift(a, k, 1) + eoshift(a, k/5, 9d0, 2) + eoshift(cshift(a, 1), -1)
    print *, b
  end do
  ! array: threaded
  b = difference(a) + spread(sum(a, 1), 1, 4)
  print *, b
  ! array: threaded
  p = matmul(matmul(a, transpose(b)), transpose(w)) + 1
  print *, p(:,::23)
  ! array: threaded
  v = matmul(a, b(2,:))
  print *, v
end program
