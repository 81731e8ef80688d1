! A large structure is not copied onto the stack of each thread.
module m
  type workspace
    real(8) :: v(1500000)
  end type
  type(workspace) :: w
end module
program p
  use m
  implicit none
  integer :: j, i
  real(8) :: r(40)
  do j = 1, 40
    do i = 1, 1500000
      w%v(i) = i + j
    end do
    r(j) = sum(w%v)
  end do
  print *, sum(r)
end program
