! What is inlined reads a variable of a large COMMON block that its caller declares and never uses.
module shifts
contains
  pure subroutine raise(x)
    real, intent(inout) :: x(:)
    common /big/ shift, &
      z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, &
      z18, z19, z20, z21, z22, z23, z24, z25, z26, z27, z28, z29, z30, z31, z32, z33, z34
    do i = 1, size(x)
      x(i) = x(i) + shift
    end do
  end subroutine
  pure function raised(x)
    real, intent(in) :: x(:)
    real :: raised(size(x))
    common /big/ shift, &
      z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, &
      z18, z19, z20, z21, z22, z23, z24, z25, z26, z27, z28, z29, z30, z31, z32, z33, z34
    raised = x + shift
  end function
end module

subroutine by_call(a)
  use shifts
  real :: a(8)
  common /big/ shift, &
    z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, &
    z18, z19, z20, z21, z22, z23, z24, z25, z26, z27, z28, z29, z30, z31, z32, z33, z34
  a(:) = 1
  call raise(a)
end subroutine

program large_common
  use shifts
  real :: a(8), b(8)
  common /big/ shift, &
    z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, &
    z18, z19, z20, z21, z22, z23, z24, z25, z26, z27, z28, z29, z30, z31, z32, z33, z34
  call by_call(a)
  a = 2*a
  print *, a
  ! array: threaded
  b = raised(a)
  print *, b
end program

block data
  common /big/ shift, &
    z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, &
    z18, z19, z20, z21, z22, z23, z24, z25, z26, z27, z28, z29, z30, z31, z32, z33, z34
  data shift /2.0/
end block data
