! The closed form of a counter must not be computed in a small kind.
subroutine mark(a, lo, hi, step)
  implicit none
  integer(2) :: lo, hi, step, h
  integer :: a(*), j
  j = 0
  do h = lo, hi
    j = j + step
    a(j) = int(100*sin(real(j)))
  end do
end subroutine
program p
  implicit none
  integer :: a(200000)
  integer(2) :: lo, hi, step
  character(20) :: text = '1 30000 5'
  read (text, *) lo, hi, step
  a = 0
  call mark(a, lo, hi, step)
  print *, sum(abs(a))
end program
