! A copy of the work array for each iteration of two strips would take 200 GB.
program large_work_array
  implicit none
  integer, parameter :: cells = 2000000
  real(8) :: a(20, 20), b(20, 20), c(20, 20), work(cells), seen(20, 20)
  integer :: i, j, k, n
  n = 17 + command_argument_count()
  a = 1
  b = 2
  c = 3
  seen = 0
  do i = 1, n
    do k = 1, n
      do j = 1, n
        a(i, j) = a(i, j) + b(i, k)*c(k, j)
        work(1) = c(i, j)
        work(cells) = work(1)
        seen(k, j) = work(1) + work(cells)
      end do
    end do
  end do
  print *, sum(a), sum(seen)
end program large_work_array
