! The array that is passed for h also holds x, so a copy of all of it must not be stored back.
program parts_of_one_work_array
  real, target :: w(300)
  real, pointer, contiguous :: rest(:)
  integer :: k(100)
  k = [(mod(7*i, 10) + 1, i = 1, 100)]
  w = 0
  rest => w(101:)
  call bin(w, rest, k)
  print *, sum(w(:100)), sum(w(101:))
  n = 200 + command_argument_count()
  call bin(w, w(n + 1), k)
  print *, sum(w(:100)), sum(w(101:))
end program

subroutine bin(h, x, k)
  real :: h(*), x(*)
  integer :: k(*)
  ! expect: serial
  do i = 1, 100
    x(i) = i
    h(k(i)) = h(k(i)) + x(i)
  end do
end subroutine
