! SIZE of a pointer array that was allocated with a negative extent is 0.
program p
  integer, pointer :: q(:)
  integer :: a(0:2000), i, n
  a = 1
  n = command_argument_count() - 1
  allocate(q(n))
  ! expect: serial
  do i = 1, 1000
    a(i + size(q)) = a(i + n) + 1
  end do
  print *, sum(a)
end
