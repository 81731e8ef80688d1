! A test must not ask for the size of what may not be allocated.
module m
  real, allocatable :: w(:)
  real, pointer :: q(:) => null()
contains
  subroutine work(a, n)
    integer :: n, i, j
    real :: a(n)
    do j = 1, n
      a(j) = j
      if (allocated(w)) then
        do i = 1, size(w)
          a(j) = a(j) + w(i)
        end do
      end if
    end do
  end subroutine
end module
program p
  use m
  real :: a(100)
  call work(a, 100 + command_argument_count())
  print *, sum(a)
end program
