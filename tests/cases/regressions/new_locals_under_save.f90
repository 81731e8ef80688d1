! A SAVE with no list would hold for a new index too, and the caller's threads would share it.
module steps
  implicit none
contains
  subroutine advance(a, n)
    integer :: n, a(n), i
    save
    do concurrent (i = 1:n)
      a(i) = mod(3*a(i) + i, 1001)
    end do
  end subroutine
end module
program new_locals_under_save
  use steps
  implicit none
  integer, allocatable :: a(:,:)
  integer :: j
  allocate (a(50000,64), source=1)
  ! expect: parallel
  do j = 1, 64
    call advance(a(:,j), 50000)
  end do
  call advance(a, 50000*64)
  print *, sum(int(a, 8))
end program
