! A statement function gives its argument and its result their declared lengths.
program statement_function_cuts_string
  implicit none
  integer, parameter :: n = 40
  real(8) :: a(n, n), b(n, n), c(n, n)
  character(4) :: names(n), word
  character(2) :: initials
  integer :: i, j, k
  initials(word) = word
  a = 1
  b = 2
  c = 0
  names = 'abcd'
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)*len_trim(initials(names(k)))
      end do
    end do
  end do
  print *, nint(sum(c))
end program
