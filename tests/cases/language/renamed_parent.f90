! x%b%v and x%v are one component, where b is the parent type under a USE rename.
module m
  type base
    integer :: v(1001)
  end type
end module
program p
  use m, only: b => base
  type, extends(b) :: child
    integer :: k
  end type
  type(child) :: x
  integer :: i
  x%v = 1
  ! expect: serial
  do i = 1, 1000
    x%v(i + 1) = x%b%v(i) + 1
  end do
  print *, sum(x%v)
end
