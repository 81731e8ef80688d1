! The SAVE does not reach the variables of the BLOCK, but it would reach those that a rewrite declares.
subroutine decay(a, y, n)
  implicit none
  integer :: n
  real(8) :: a(n, n), y(n)
  save
  block
    integer :: i, j
    do i = 1, n
      do j = 1, n
        y(i) = y(i)*0.5d0 + a(i,j)
      end do
    end do
  end block
end subroutine

program blanket_save_over_new_variables
  implicit none
  real(8) :: a(100, 100), y(100, 400)
  integer :: k
  a = 1
  y = 0
  ! expect: parallel
  do k = 1, 400
    call decay(a, y(:,k), 100)
  end do
  print *, minval(y), maxval(y)
end program
