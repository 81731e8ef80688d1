! flang does not compile a parallel loop whose index is allocatable.
program allocatable_index
  implicit none
  integer :: a(100)
  integer, allocatable :: i
  allocate(i)
  ! expect: serial
  do i = 1, 100
    a(i) = i
  end do
  print *, i, sum(a)
end program
