! The array that is passed for h also holds another, so a copy of all of it must not be stored back.
program parts_of_one_work_array
  real :: w(300)
  real, target :: v(300)
  real, pointer, contiguous :: rest(:)
  common /aimed/ rest
  integer :: k(100)
  k = [(mod(7*i, 10) + 1, i = 1, 100)]
  w = 0
  call bin(w, w(101 + command_argument_count()), k)
  print *, sum(w(:100)), sum(w(101:))
  v = 0
  rest => v(101:)
  call bin_beside_pointer(v, k)
  print *, sum(v(:100)), sum(v(101:))
end program

subroutine bin(h, x, k)
  real :: h(*), x(*)
  integer :: k(*)
  ! expect: serial
  do i = 1, 100
    x(i) = i
    h(k(i)) = h(k(i)) + x(i)
  end do
  print *, h(1)
end subroutine

subroutine bin_beside_pointer(h, k)
  real :: h(*)
  integer :: k(*)
  real, pointer, contiguous :: rest(:)
  common /aimed/ rest
  ! expect: serial
  do i = 1, 100
    rest(i) = 2*i
    h(k(i)) = h(k(i)) + i
  end do
end subroutine
