! A row needs one that a band could not wait for.
program main
  implicit none
  integer :: v(0:41,0:9), k
  v = 1
  ! expect: serial
  do k = 1, 9
    call wrapped(v, k)
  end do
  ! expect: serial
  do k = 1, 9
    call there_and_back(v, k)
  end do
  ! expect: serial
  do k = 1, 9
    call ahead(v, k)
  end do
  print *, v
end program
subroutine wrapped(v, k)
  integer :: v(0:41,0:9), k, j
  do j = 1, 40
    v(j,k) = mod(3*v(j-1,k) + v(41-j,k-1), 101)
  end do
end subroutine
subroutine there_and_back(v, k)
  integer :: v(0:41,0:9), k, j
  do j = 1, 40
    v(j,k) = mod(3*v(j-1,k) + v(j,k-1), 101)
  end do
  do j = 40, 1, -1
    v(j,k) = mod(v(j,k) + v(j+1,k), 103)
  end do
end subroutine
subroutine ahead(v, k)
  integer :: v(0:41,0:9), k, j
  do j = 1, 40
    v(j,k) = mod(3*v(j-1,k) + v(j,k-1), 101)
  end do
  do j = 1, 40
    v(j,k) = mod(v(j,k) + v(j+1,k), 103)
  end do
end subroutine
