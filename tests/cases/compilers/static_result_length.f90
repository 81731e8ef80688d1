! A loop that asks for a string of deferred length, itself or in a callee, stays serial.
module strings
  implicit none
contains
  pure function stars(k) result(s)
    integer, intent(in) :: k
    character(:), allocatable :: s
    s = repeat('*', k)
  end function
  pure integer function width(k)
    integer, intent(in) :: k
    width = len_trim(stars(k))
  end function
  pure function padded(k) result(s)
    integer, intent(in) :: k
    character(k) :: s
    s = '*'
  end function
end module
program static_result_length
  use strings
  implicit none
  integer, parameter :: n = 300000
  integer, save :: a(n), b(n), c(n)
  integer :: i
  ! expect: serial
  do i = 1, n
    a(i) = len_trim(stars(mod(i, 50)))
  end do
  ! expect: serial
  do i = 1, n
    b(i) = width(mod(i, 50))
  end do
  ! expect: parallel
  do i = 1, n
    c(i) = index(padded(mod(i, 50)), ' ', back=.true.)
  end do
  ! expect: serial
  do i = 1, len(stars(n))
    c(i) = c(i) + 1
  end do
  print *, sum(a), sum(b), sum(c)
end program
