! An automatic array in a BLOCK keeps a loop serial only if its bounds differ between iterations.
program shared_block_bounds
  implicit none
  integer, save :: r(100000)
  integer :: i, n
  n = 5 + command_argument_count()
  ! expect: serial
  do i = 1, size(r)
    block
      integer :: z(mod(i, 30) + 1, 2)
      z = 1
      r(i) = sum(z)
    end block
  end do
  print *, sum(r)
  ! expect: parallel
  do i = 1, size(r)
    block
      integer :: z(n)
      z = mod(i, 7)
      r(i) = sum(z)
    end block
  end do
  print *, sum(r)
end program
