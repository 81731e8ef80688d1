! The shape of an allocatable passes from one iteration to the next.
program p
  implicit none
  integer, allocatable :: w(:)
  integer :: i, r(2000)
  w = [0]
  ! expect: serial
  do i = 1, 2000
    w = i
    r(i) = sum(w)/i
    if (mod(i, 1000) == 0) w = [w, 0]
  end do
  print *, sum(r)
end program
