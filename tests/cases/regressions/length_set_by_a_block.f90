! The length follows the index, so every iteration updates h(1).
program p
  implicit none
  integer :: k, h(40)
  h = 1
  ! expect: serial
  do k = 1, 40
    block
      character(k) :: z
      h(k - len(z) + 1) = mod(h(k - len(z) + 1)*3 + k, 1009)
    end block
  end do
  print *, h
end program
