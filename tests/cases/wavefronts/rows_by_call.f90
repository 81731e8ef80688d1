! Both loops are in the caller, and the callee takes one row, with a buffer that each thread must have for itself.
program main
  implicit none
  integer :: v(0:7,0:20,0:9), buffer(7), j, k, below
  v = 1
  ! expect: threaded
  do k = 1, 9
    below = k - 1
    do j = 1, 20
      call row(v, buffer, j, k, below)
    end do
  end do
  print *, sum(v)
end program
subroutine row(v, buffer, j, k, below)
  integer :: v(0:7,0:20,0:9), buffer(7), i, j, k, below
  buffer = v(1:,j-1,k) + 2*v(1:,j,below)
  do i = 1, 7
    v(i,j,k) = mod(buffer(8-i) + v(i-1,j,k), 101)
  end do
end subroutine
