! The second sweep has no rows, and bounds that are too far from the first's to be counted with them.
program main
  integer :: u(20,20,20)
  u = 1
  call planes(u, command_argument_count() - huge(1) + 5, -huge(1))
  print *, sum(u)
end program
subroutine planes(u, low, high)
  integer :: u(20,20,20), low, high, k, j, v(20,20)
  ! expect: threaded
  do k = 2, 20
    call sweep(u, k)
    do j = low, high
      v(j,k) = 0
    end do
  end do
end subroutine
subroutine sweep(u, k)
  integer :: k, u(20,20,20), j
  do j = 2, 20
    u(1,j,k) = mod(u(1,j-1,k) + u(1,j,k-1), 1009)
  end do
end subroutine
