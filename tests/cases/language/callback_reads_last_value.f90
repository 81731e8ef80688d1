! A procedure that is passed on may read its host's variables after the loop.
subroutine apply(f)
  external f
  call f()
end subroutine
program p
  implicit none
  integer :: i, t, a(200000)
  t = -1
  do i = 1, 200000
    t = mod(i, 7)
    a(i) = t*t
  end do
  call apply(report)
contains
  subroutine report()
    print *, t, i, sum(a)
  end subroutine
end program
