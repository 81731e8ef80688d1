! Storing into an array does not change its size.
program bounds_ask_size_of_written_array
  implicit none
  integer, allocatable :: a(:)
  integer :: i
  allocate (a(0:29))
  call fill(a)
  ! expect: parallel
  do i = lbound(a, 1), ubound(a, 1)
    a(i) = a(i) + i
  end do
  ! expect: serial
  do i = 1, size(a)
    a = [a, i]
  end do
  print *, sum(a)
contains
  subroutine fill(x)
    integer, intent(out) :: x(:)
    integer :: j
    ! expect: parallel
    do j = 1, size(x)
      x(j) = j
    end do
  end subroutine
end program
