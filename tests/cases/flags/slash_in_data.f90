! The slashes in the string do not give the flag a value.
subroutine step(x, j)
  implicit none
  integer :: x, j
  logical :: loud
  character(20) :: usage
  data usage /'/loud/.false./'/, loud /.true./
  if (loud) print *, j, usage
  x = j*j
end subroutine
program slash_in_data
  implicit none
  integer :: x(8), j
  ! expect: serial
  do j = 1, 8
    call step(x(j), j)
  end do
  print *, x
end program
