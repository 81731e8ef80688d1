! The variable that first held the number of rows is used for something else within the loop.
program main
  implicit none
  integer :: v(0:40,0:9), m
  v = 1
  m = 39 - command_argument_count()
  call solve(v, m)
  print *, v
end program
subroutine solve(v, m)
  integer :: v(0:40,0:9), k, m, n, other
  other = int(sqrt(real(m*m)))
  n = other
  ! expect: serial
  do k = 1, 9
    other = k - 1
    call sweep(v, k, other, n)
  end do
end subroutine
subroutine sweep(v, k, below, n)
  integer :: v(0:40,0:9), k, below, n, j
  do j = n, 1, -1
    v(j,k) = mod(3*v(j+1,k) + v(j,below) + j, 101)
  end do
end subroutine
