! Large scalars are saved too, and a private string of run-time length is tested before threads copy it.
subroutine work(m, r)
  type table
    real(selected_real_kind(18)) :: v(ishft(1, 20))
  end type
  type(table) :: t
  character(9000000) :: long
  character(m) :: word
  integer :: m, r(2000), i
  t%v = 1
  long = 'x'
  do i = 1, 2000
    word = achar(65 + mod(i, 20))
    r(i) = iachar(word(1:1)) + int(t%v(i)) + iachar(long(i:i))
  end do
end subroutine
program p
  integer :: r(2000)
  call work(5 + command_argument_count(), r)
  print *, sum(r)
end program
