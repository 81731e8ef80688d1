! A store to a whole dummy fills only the dummy's extent.
subroutine clear(x, m)
  implicit none
  integer :: m, x(m)
  x = 0
end subroutine
program p
  implicit none
  integer, parameter :: n = 2000
  integer :: w(8), r(n), i
  w = 1
  ! expect: serial
  do i = 1, n
    call clear(w, 4)
    w(8) = mod(w(8)*31 + w(1) + i, 1000)
    r(i) = w(8)
  end do
  print *, sum(r)
end program
