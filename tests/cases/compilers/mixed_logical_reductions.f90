! Logical reductions of several kinds and ranks stand in one file.
program mixed_logical_reductions
  implicit none
  logical :: plain, seen(3), parity(2), even(2)
  logical(1) :: small
  logical(8) :: wide
  integer :: i
  plain = .false.; seen = .false.; parity = .true.; small = .true.; even = .false.; wide = .false.
  ! expect: parallel
  do i = 1, 1000
    plain = plain .or. i == 700
    if (i == 900) wide = .true.
    if (i == 800) small = .false.
    even(mod(i, 2) + 1) = even(mod(i, 2) + 1) .eqv. i /= 600
    seen(mod(i*i, 3) + 1) = seen(mod(i*i, 3) + 1) .or. i > 990
    parity(mod(i, 2) + 1) = parity(mod(i, 2) + 1) .neqv. i > 997
  end do
  print *, plain, seen, parity, small, even, wide
end program
