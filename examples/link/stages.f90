! Two stages with large work arrays, and a grid that is larger still.
program stages
  implicit none
  integer, parameter :: n = 4096
  real(8) :: grid(n,n), total
  integer :: i, j
  do j = 1, n
    do i = 1, n
      grid(i,j) = mod(i + j, 10)
    end do
  end do
  total = 0
  do j = 1, n, 2
    do i = 1, n
      total = total + grid(i,j)*grid(i,n+1-j)
    end do
  end do
  call ramp(total)
  call squares(total)
  print '(f16.1)', total
end program stages

subroutine ramp(total)
  implicit none
  real(8) :: total, work(500000)
  integer :: i
  do i = 1, size(work)
    work(i) = i
  end do
  total = total + work(int(mod(total, 1000d0)) + 1)
end subroutine ramp

subroutine squares(total)
  implicit none
  real(8) :: total
  integer :: table(600000), i
  do i = 1, size(table)
    table(i) = mod(i, 100)**2
  end do
  total = total + table(int(mod(total, 1000d0)) + 1)
end subroutine squares
