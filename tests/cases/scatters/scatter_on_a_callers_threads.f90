! Each call updates its own stretch of the array, so none may store back a copy of more than that.
program scatter_on_a_callers_threads
  implicit none
  integer :: load(400) = 0, at(300), i, b
  at = [(1 + mod(37*i, 400), i = 1, 300)]
  !$telaio independent(load)
  ! expect: threaded
  do b = 1, 40
    call add(load, at, 10*b - 9, 10*b)
  end do
  call add(load, at, 1, 400)
  print *, load
end program
subroutine add(load, at, first, last)
  implicit none
  integer :: load(*), at(300), first, last, i
  ! expect: serial
  do i = 1, 300
    if (at(i) >= first .and. at(i) <= last) load(at(i)) = load(at(i)) + i
  end do
end subroutine
