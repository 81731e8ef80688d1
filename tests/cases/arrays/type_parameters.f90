! The %KIND or %LEN of an array is one number, and does not have the array's shape.
program type_parameters
  implicit none
  character(3) :: names(7)
  real :: r(7)
  integer :: a(50), s
  names = 'a'
  r = 0
  a = 1
  print *, names, r, a
  s = sum(names%len*a)
  print *, s
  s = sum(r%kind*a)
  print *, s
end program
