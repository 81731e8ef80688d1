! A SAVE would lose the default initialization, so the program must be left as it is.
subroutine work(total)
  type point
    real(8) :: x = 1, y = 2
  end type
  type(point) :: q(700000)
  real(8) :: total
  integer :: i
  do i = 1, size(q)
    q(i)%x = q(i)%x + q(i)%y
  end do
  total = q(5)%x
end subroutine
program p
  real(8) :: total
  call work(total)
  call work(total)
  print *, total
end program
