! A dummy that a declaration reads is no reduction.
subroutine grow(n, r)
  implicit none
  integer :: n, r
  integer :: w(n)
  w = 1
  r = sum(w)/100
  n = n + 1
end subroutine
program p
  implicit none
  integer :: i, n, r(2000)
  n = 1
  ! expect: serial
  do i = 1, 2000
    call grow(n, r(i))
  end do
  print *, n, sum(r)
end program
