! A region makes the index of an implied DO private, so its last value needs the clause SHARED there.
program implied_index_in_a_region
  character(30) :: text
  real :: top, width
  top = command_argument_count()
  ! expect: parallel
  do i = 1, 300
    j = 0
    write (text, '(4i0)') i, (j*i, j = 1, 3)
    width = len_trim(text)
    if (width > top) top = width
  end do
  print *, j, top
end program
