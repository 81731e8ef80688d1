! `<` on complex numbers is the user's function, which counts its calls.
module order
  implicit none
  integer :: calls = 0
  interface operator(<)
    module procedure less
  end interface
contains
  logical function less(a, b)
    complex, intent(in) :: a, b
    calls = calls + 1
    less = abs(a) + mod(calls, 3) < abs(b)
  end function
end module
program p
  use order
  implicit none
  complex :: y(1000), z
  logical :: below(1000)
  integer :: i
  y = 1
  z = 2.5
  ! expect: serial
  do i = 1, 1000
    below(i) = y(i) < z
  end do
  print *, count(below), calls
end program
