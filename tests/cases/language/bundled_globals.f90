! The summary of relay has one entry for the many variables that leaf reads. Each of them still counts, and no other.
module globals
  implicit none
  integer :: g1 = 1, g2 = 1, g3 = 1, g4 = 1, g5 = 1, g6 = 1, g7 = 1, g8 = 1, g9 = 1, g10 = 1, g11 = 1, &
      g12 = 1, g13 = 1, g14 = 1, g15 = 1, g16 = 1, g17 = 1, g18 = 1, g19 = 1, g20 = 1, g21 = 1, g22 = 1, &
      g23 = 1, g24 = 1, g25 = 1, g26 = 1, g27 = 1, g28 = 1, g29 = 1, g30 = 1, g31 = 1, g32 = 1, g33 = 1
  integer :: w(0:99) = 1, t = 0, other(99)
end module

integer function leaf(i)
  use globals
  implicit none
  integer :: i
  leaf = w(i - 1) + t + g1 + g2 + g3 + g4 + g5 + g6 + g7 + g8 + g9 + g10 + g11 + &
      g12 + g13 + g14 + g15 + g16 + g17 + g18 + g19 + g20 + g21 + g22 + &
      g23 + g24 + g25 + g26 + g27 + g28 + g29 + g30 + g31 + g32 + g33
end function

integer function relay(i)
  implicit none
  integer :: i, leaf
  relay = leaf(i)
end function

subroutine fill(v)
  implicit none
  integer :: v(0:99), i, relay
  ! expect: serial
  do i = 1, 99
    v(i) = relay(i) + 1
  end do
end subroutine

program bundled_globals
  use globals, only: w, t, other
  implicit none
  integer :: i, relay
  ! expect: serial
  do i = 1, 99
    w(i) = relay(i)
  end do
  ! expect: parallel
  do i = 1, 99
    other(i) = relay(i)
  end do
  print *, sum(w), sum(other)
  do i = 1, 99
    t = i
    other(i) = t
  end do
  print *, relay(1), sum(other)
  call fill(w)
  print *, sum(w)
end program
