! Skewing would write i - j where j is the index of the constructor.
program constructor_hides_outer_index
  implicit none
  real(8) :: a(0:200, 0:200)
  integer :: i, j
  a = 1
  do j = 1, 200
    do i = 1, 200
      a(i,j) = (a(i-1,j) + a(i,j-1))*0.5d0 + maxval([(i, j = 1, 2)])
    end do
  end do
  print *, a(200,200)
end program
