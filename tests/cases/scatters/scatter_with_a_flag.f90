! A scatter-add in a loop that also has output behind a flag.
program scatter_with_a_flag
  implicit none
  integer :: load(9) = 0, at(60), i
  at = [(1 + mod(i*i, 9), i = 1, 60)]
  call add(load, at, .false.)
  call add(load, at, .true.)
  print *, load
end program
subroutine add(load, at, debug)
  implicit none
  integer :: load(*), at(60), i
  logical :: debug
  ! expect: threaded
  do i = 1, 60
    load(at(i)) = load(at(i)) + i
    if (debug) print *, load(at(i))
  end do
end subroutine
