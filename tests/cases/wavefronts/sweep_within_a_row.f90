! A routine that sweeps is also called for each row of a sweep, where it must not take the band for its own.
program main
  implicit none
  integer :: v(0:20,0:9), k
  v = 1
  ! expect: serial
  do k = 1, 9
    call inner(v, k)
    call outer(v, k)
  end do
  print *, v
end program
subroutine inner(v, k)
  integer :: v(0:20,0:9), k, j
  do j = 1, 20
    v(j,k) = mod(3*v(j-1,k) + v(j,k-1), 101)
  end do
end subroutine
subroutine outer(v, k)
  integer :: v(0:20,0:9), table(0:20,0:9), k, j
  do j = 1, 20
    table = v(j,k)
    call inner(table, 1)
    v(j,k) = table(20,1)
  end do
end subroutine
