! A callee's store to all of a dummy, or to the rest of it, ends where the dummy does.
subroutine clear_tail(x, m)
  integer :: m, x(m)
  x(2:) = 0
end subroutine
subroutine clear_all(x, m)
  integer :: m, x(m)
  x = 1
end subroutine
program p
  implicit none
  integer :: w(8), r(300), i
  w = 1
  ! expect: serial
  do i = 1, 300
    call clear_tail(w, 4)
    w(8) = mod(w(8)*31 + i, 1000)
    r(i) = w(8)
  end do
  print *, sum(r)
  ! expect: parallel
  do i = 1, 300
    call clear_all(w, 8)
    w(8) = w(8) + i
    r(i) = sum(w)
  end do
  print *, sum(r)
end program
