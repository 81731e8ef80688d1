! A threaded loop that joins strings gets a warning, since flang may not compile it.
program joined_strings
  implicit none
  character(4) :: words(1000), first
  integer :: i
  first = 'Abcd'
  ! expect: parallel
  do i = 1, 1000
    words(i) = achar(65 + mod(i, 20))//'bcd'
  end do
  print *, count(words == first)
end program
