! The last value of j calls `limit` outside the region, which must not change what a second run does to it.
module limits
contains
  integer function limit(n)
    integer :: n, i
    limit = 0
    do i = 1, n
      limit = limit + mod(i, 3)
    end do
  end function
end module
program last_index_calls_loops
  use limits
  integer :: a(99), j
  ! expect: parallel
  do j = 1, limit(99)
    a(j) = j
  end do
  print *, sum(a), j
end program
