! Bounds along diagonals add to each operand of MIN and MAX, and one may be huge(0).
program main
  integer :: u(20,20), v(20,20)
  u = 1
  v = 2
  call sweep(u, v, 20 + command_argument_count(), -huge(0), huge(0))
  print *, sum(u)
end program
subroutine sweep(u, v, n, low, high)
  integer :: n, u(n,n), i, j, low, high
  integer, intent(in) :: v(n,n)
  do j = max(2, low), min(n, high)
    do i = 2, n
      u(i,j) = mod(u(i,j-1) + u(i-1,j) + v(i,j), 1009)
    end do
  end do
end subroutine
