! A maximum of 128-bit integers may lie below all 64-bit ones.
program wide_integer_identity
  implicit none
  integer(16) :: top, base, candidate
  integer :: i
  base = -2_16**100
  top = base
  ! expect: parallel
  do i = 1, 1000
    candidate = base + i
    top = max(top, candidate)
  end do
  print *, int(top - base)
end program
