! An operand that is passed by keyword is no expression that can be assigned to a new local.
module pairs
  implicit none
  type pair
    integer :: x, y
  end type
contains
  type(pair) function add(a, b)
    type(pair), intent(in) :: a, b
    add%x = a%x + b%x
    add%y = max(a%y, b%y)
  end function
end module

program p
  use pairs
  implicit none
  type(pair) :: s, v(40)
  integer :: k
  v = [(pair(k, mod(7*k, 11)), k = 1, 40)]
  s = pair(1, 2)
  ! expect: serial
  do k = 1, 40
    s = add(s, b=v(k))
  end do
  print *, s
end program
