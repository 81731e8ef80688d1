! A clause cannot name what only a BLOCK in the loop can see.
module scratch
  integer :: t
end module
program p
  implicit none
  integer :: i, a(200000)
  do i = 1, 200000
    block
      use scratch
      t = mod(i, 7)
      a(i) = t*t
    end block
  end do
  print *, sum(a)
end program
