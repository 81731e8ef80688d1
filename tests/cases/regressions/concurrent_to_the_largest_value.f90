! A DO loop would step past 127.
program p
  implicit none
  integer(1) :: k
  integer :: b(28)
  b = 0
  do concurrent (k = 100_1:127_1)
    b(k - 99) = k
  end do
  print *, b
end program
