! The outer loop can be threaded only once the DO CONCURRENT is a counted loop, which is seen to fill w.
program concurrent_fills_work_array
  implicit none
  integer :: i, k, n, v(7), w(8), r(20)
  n = 6 + command_argument_count()
  v = n
  w = 0
  do i = 1, size(r)
    do concurrent (k = 1:n)
      w(k) = k + 45
    end do
    r(i) = i + sum(v)
  end do
  print *, w, r
end program concurrent_fills_work_array
