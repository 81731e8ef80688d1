! No SAVE, THREADPRIVATE or new variable can be declared where the declarations end within an included file.
include 'included_procedure.inc'
subroutine spread_out(x, i)
  integer :: x, i
  include 'included_declarations_end.inc'
  work = i
  x = x + sum(work)
end subroutine
subroutine reverse(a)
  integer :: a(100)
  include 'included_declarations_end.inc'
  a = a(100:1:-1)
end subroutine
program included_declarations_end
  integer :: a(100), i
  call fill(a)
  do i = 1, 100
    call spread_out(a(i), i)
  end do
  call reverse(a)
  print *, a(1:3)
end program
