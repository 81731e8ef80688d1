! The sweep is also called outside the pipeline. A second run leaves its other loop as the first did.
module grid
  integer :: v(0:7,0:20,0:9) = 1
  logical :: debug
contains
  subroutine sweep(k)
    if (debug) then
      print *, k
      do j = 1, 20
        v(0,j,k) = 2
      end do
    end if
    do j = 1, 20
      do i = 1, 7
        v(i,j,k) = mod(3*v(i,j-1,k) + v(i,j,k-1) + v(i-1,j,k), 101)
      end do
    end do
  end subroutine
end module
program sweep_called_alone
  use grid
  debug = command_argument_count() > 0
  ! expect: threaded
  do k = 1, 9
    call sweep(k)
  end do
  debug = .true.
  call sweep(3)
  print *, sum(v)
end program
