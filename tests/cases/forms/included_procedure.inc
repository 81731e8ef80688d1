subroutine fill(a)
  integer :: a(100), large(400000)
  large = 1
  a = large(:100)
end subroutine
