! The length in a type-spec reads its variables.
program p
  implicit none
  integer :: t, i, r(100000)
  t = 1
  ! expect: serial
  do i = 1, 100000
    r(i) = sum(len_trim([character(len=t) :: 'abcdefgh']))
    t = 1 + mod(i, 5)
  end do
  print *, sum(r)
end program
