! Written out, the inner loop leaves nothing to put in stages.
program emptied
  implicit none
  integer, parameter :: none = 0
  integer :: i, j, n, least, place
  character(2) :: text(1, 0:40)
  n = 26 + command_argument_count()
  text = 'qr'
  least = 150
  place = 0
  do j = 0, n - 1
    do i = 1, none
      if (100*mod(len_trim(text(1, j)), 4) < least) then
        least = 100*mod(len_trim(text(1, j)), 4)
        place = iachar(text(i, j)(2:2))
      end if
    end do
  end do
  print *, least, place
end program
