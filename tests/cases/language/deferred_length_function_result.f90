! gfortran keeps the length of this result in a static variable.
module m
contains
  pure function stars(k) result(s)
    integer, intent(in) :: k
    character(:), allocatable :: s
    s = repeat('*', k)
  end function
end module
program p
  use m
  implicit none
  integer, parameter :: n = 300000
  integer :: i
  integer, allocatable :: a(:)
  allocate (a(n))
  do i = 1, n
    a(i) = len_trim(stars(mod(i, 50)))
  end do
  print *, sum(a)
end program
