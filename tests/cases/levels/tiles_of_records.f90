! With as many tiles as threads the loop over tiles is threaded; with fewer, the kernel's loop is.
module tiles
  type tile
    integer :: n
    real(8), allocatable :: a(:,:)
  end type
contains
  subroutine heat(a, n)
    integer :: n, i, j
    real(8) :: a(n,n)
    ! level: and no caller's loop is on threads
    do j = 1, n
      ! level: not threaded: it runs within the threaded loop at line 12
      do i = 1, n
        a(i,j) = sqrt(1d0*i + j)
      end do
    end do
  end subroutine
  subroutine step(b, count)
    type(tile) :: b(:)
    integer :: count, t
    ! level: and it has an iteration for each thread
    do t = 1, count
      call heat(b(t)%a, b(t)%n)
    end do
  end subroutine
end module
program tiles_of_records
  use tiles
  implicit none
  type(tile) :: b(300)
  integer :: t
  do t = 1, size(b)
    b(t)%n = merge(300, 5, t < 3) + command_argument_count()
    allocate(b(t)%a(b(t)%n,b(t)%n))
  end do
  call step(b, 1 + command_argument_count())
  print *, b(1)%a(7,9)
  call step(b, size(b) - command_argument_count())
  print *, b(2)%a(7,9), b(300)%a(2,3)
end program
