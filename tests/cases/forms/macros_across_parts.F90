! One macro ends the declarations and starts the statements, and another ends a loop whose index is used later.
#define START real :: large(400000); large = k
#define FINISH a(i) = i; end do; k = i
subroutine pick(k)
  START
  k = large(7)
end subroutine
program macros_across_parts
  integer :: a(100), i, k
  do i = 1, 100
  FINISH
  call pick(k)
  print *, sum(a), k
end program
