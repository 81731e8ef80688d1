! The result is copied as a section before the region, and a second run must leave that copy alone.
program result_merged_by_hand
  print *, counts(300)
contains
  function counts(n)
    integer, allocatable :: counts(:)
    allocate (counts(0:99), source=0)
    ! expect: parallel
    do i = 1, n
      counts(mod(i*i, 100)) = counts(mod(i*i, 100)) + 1
    end do
  end function
end program
