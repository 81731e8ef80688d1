! A run-time test must not use a name that a BLOCK hides.
program p
  implicit none
  integer :: i, gap, off, n
  integer, allocatable :: a(:)
  n = 200000 + command_argument_count()
  gap = 1 + command_argument_count()
  allocate (a(2*n))
  a = 1
  call work(a, n, gap)
  print *, sum(int(a, 8))
contains
  subroutine work(a, n, gap)
    integer :: n, gap, a(2*n), off, i
    off = gap
    block
      integer :: gap
      gap = n
      do i = 1, n
        a(i + off) = mod(a(i) + i, 1000)
      end do
      a(1) = gap
    end block
  end subroutine
end program
