! A section that is copied for a call is stored back, even after a reader.
function lead(v)
  integer :: lead, v(*)
  lead = v(1)
end function
program p
  implicit none
  integer, parameter :: n = 2000
  integer :: i, a(2, n)
  integer, external :: lead
  a = 1
  ! expect: serial
  do i = 2, n
    a(1, i) = lead(a(1, :)) + i
  end do
  print *, sum(a)
end program
