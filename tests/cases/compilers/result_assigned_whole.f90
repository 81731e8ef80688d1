! The threads' copies of these results are merged in an allocatable array, which first gets the result's value.
program result_assigned_whole
  implicit none
  integer :: i, a(300)
  a = [(mod(7*i, 101), i = 1, 300)]
  print *, counts(), place()
contains
  function counts()
    integer :: counts(0:2), j
    counts = 0
    ! expect: parallel
    do j = 1, 300
      counts(mod(a(j), 3)) = counts(mod(a(j), 3)) + 1
    end do
  end function
  function place()
    integer :: place(2), j, best
    place = 0
    best = 0
    ! expect: parallel
    do j = 1, 300
      if (a(j) > best) then
        best = a(j)
        place(1) = j
      end if
    end do
  end function
end program
