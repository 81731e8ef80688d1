! The %KIND or %LEN of an array is one number, and does not have the array's shape.
program type_parameters
  implicit none
  character(3) :: names(2)
  real :: r(2)
  integer :: a(5), s
  names = 'a'
  r = 0
  a = [1, 2, 3, 4, 5]
  print *, names, r, a
  s = sum(names%len*a)
  print *, s
  s = sum(r%kind*a)
  print *, s
end program
