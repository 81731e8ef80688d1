! flang 19 divides by zero where a loop that is dealt out in chunks has no iteration.
program empty_chunks
  implicit none
  integer :: a(40, 40), n, i, j
  a = 1
  do n = command_argument_count(), 40, 20
    do j = 1, n
      do i = j, n
        a(i, j) = mod(3*a(i, j) + n, 101)
      end do
    end do
  end do
  print *, sum(a)
end program
