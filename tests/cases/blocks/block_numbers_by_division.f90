! A loop steps through blocks, and finds the number of each by division.
program block_numbers_by_division
  implicit none
  integer :: field(2,-20:40), width, first, b
  width = 4 + command_argument_count()
  field = 1
  ! expect: parallel
  do first = 1, 40, width
    b = (first - 1)/width + 1
    field(:,b) = 3*field(:,b) + first
  end do
  ! expect: parallel
  do first = 0, 39, width
    b = first/width
    field(1,2*b) = field(1,2*b+1) + first
    call mix(field(1,2*b+1), first)
  end do
  ! expect: serial
  do first = 1, 40, width
    b = (first - 1)/width + 1
    field(:,b+1) = field(:,b) + first
  end do
  print *, field
  ! expect: serial
  do first = 1, 40, width
    b = (first - 1)/(2*width)
    call mix(field(1,b), first)
  end do
  ! expect: serial
  do first = 1, 40, width
    b = (first - 1)/(width + 1)
    call mix(field(1,b), first)
  end do
  ! Both -2 and 2 give 0.
  ! expect: serial
  do first = -10, 10, width
    call mix(field(1,first/width), first)
  end do
  print *, field
end program

subroutine mix(c, k)
  implicit none
  integer :: c(2), k
  c = mod(3*c + k, 1009)
end subroutine
