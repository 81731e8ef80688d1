! The bound reads COMMON through a function; the body writes it under another layout: prints 101.
program p
  integer :: i, lim
  call init
  do i = 1, lim()
    call put(i)
  end do
  print *, i
end
subroutine init
  common /c/ n, m(99)
  n = 100
end
integer function lim()
  common /c/ n, m(99)
  lim = n
end
subroutine put(i)
  common /c/ k(100)
  k(i) = 7
end
