! Each callee does something once for each plane, or hands a local from row to row, so it cannot run once for each band.
program main
  implicit none
  integer :: v(0:20,0:9), k, calls
  v = 1
  calls = 0
  ! expect: serial
  do k = 1, 9
    call counted(v, k, calls)
  end do
  ! expect: serial
  do k = 1, 9
    call carried(v, k)
  end do
  ! expect: serial
  do k = 1, 9
    call local_rows(v, k)
  end do
  ! expect: serial
  do k = 1, 9
    call pivoted(v, k)
  end do
  ! expect: serial
  do k = 1, 9
    call stopped(v, k)
  end do
  print *, v, calls
end program
subroutine counted(v, k, calls)
  integer :: v(0:20,0:9), k, j, calls
  calls = calls + 1
  do j = 1, 20
    v(j,k) = mod(3*v(j-1,k) + v(j,k-1), 101)
  end do
end subroutine
subroutine carried(v, k)
  integer :: v(0:20,0:9), k, j, total
  total = 0
  do j = 1, 20
    total = total + v(j,k-1)
    v(j,k) = mod(3*v(j-1,k) + total, 101)
  end do
end subroutine
subroutine local_rows(v, k)
  integer :: v(0:20,0:9), k, j, w(0:20)
  w = 0
  do j = 1, 20
    w(j) = v(j,k-1)
    v(j,k) = mod(3*v(j-1,k) + w(j-1), 101)
  end do
end subroutine
subroutine pivoted(v, k)
  integer :: v(0:20,0:9), k, j, pivot
  pivot = v(1,k)
  do j = 1, 20
    v(j,k) = mod(pivot*v(j-1,k) + v(j,k-1), 101)
  end do
end subroutine
subroutine stopped(v, k)
  integer :: v(0:20,0:9), k, j
  do j = 1, 20
    v(j,k) = mod(3*v(j-1,k) + v(j,k-1), 101)
    if (mod(v(j,k), 7) == 0) return
  end do
end subroutine
