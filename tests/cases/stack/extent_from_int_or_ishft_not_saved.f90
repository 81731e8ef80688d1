! An extent may be any constant expression, and a large array is saved.
subroutine work(total)
  implicit none
  integer, parameter :: n = int(4e6)
  real(8) :: s(n), total
  integer :: i
  do i = 1, n
    s(i) = i
  end do
  total = sum(s)
end subroutine
program p
  real(8) :: total
  call work(total)
  print *, total
end program
