! The temporaries go to the heap, but a shape keeps its constant size, and a kind its constant value.
program shapes_and_kinds_stay_constant
  implicit none
  integer, parameter :: sides(2) = [1000, 600], kinds(2) = [4, 8]
  real, save :: b(600000), c(600, 1000)
  real(8), save :: d(600000)
  b = 1
  c = 2
  d = 3
  c = transpose(reshape(b + 1, sides)) + c(600:1:-1,:)
  d = real(b, maxval(kinds)) + d(600000:1:-1)
  print *, c(1,1), d(1)
end program
