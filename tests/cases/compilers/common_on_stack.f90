! A threaded loop that names COMMON arrays which nearly fill a stack gets a warning. These still fit in 8 MB.
program common_on_stack
  implicit none
  integer, parameter :: n = 950
  real(8) :: a(n, n)
  common /store/ a
  integer :: i, j
  ! expect: parallel
  do j = 1, n
    do i = 1, n
      a(i, j) = i + j
    end do
  end do
  print *, sum(a)
end program
