! An internal function asks the size of the host's w, which the loop allocates again: w cannot be private.
program p
  call s
end
subroutine s
  integer, allocatable :: w(:)
  integer :: a(100), b(100), i
  b = 1
  allocate(w(1))
  ! expect: serial
  do i = 1, 100
    w = b(1:i) * 2
    a(i) = howmany() + w(1)
  end do
  print *, sum(a)
contains
  integer function howmany()
    howmany = size(w)
  end function
end
