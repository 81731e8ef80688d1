! The shape that the loop leaves is used after it.
program p
  implicit none
  integer, allocatable :: w(:)
  integer :: i, k, r(2000)
  w = [0]
  do i = 1, 2000
    w = [(k, k=1, 3 + mod(i, 5))]
    r(i) = sum(w)
  end do
  w = 1
  print *, sum(w), sum(r)
end program
