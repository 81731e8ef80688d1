! A character dummy may cut its actual into elements of another length.
subroutine step(c, i)
  implicit none
  integer :: i
  character(2) :: c(*)
  c(i) = achar(65 + mod(i, 26))//'x'
end subroutine
program p
  implicit none
  integer, parameter :: n = 200000
  character(1) :: text(2*n)
  integer :: i, r(n)
  text = ' '
  ! expect: serial
  do i = 1, n
    call step(text, i)
    r(i) = iachar(text(i))
  end do
  print *, sum(r)
end program
