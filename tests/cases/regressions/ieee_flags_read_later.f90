! Loops stay on one thread where the flags that they raise may be read afterwards, in any unit.
module division
  implicit none
contains
  subroutine invert(a, b)
    real :: a(1000), b(1000)
    integer :: i
    ! expect: serial
    do i = 1, 1000
      a(i) = 1/b(i)
    end do
  end subroutine
  subroutine halve(a)
    real :: a(1000)
    integer :: i
    ! expect: parallel
    do i = 1, 1000
      a(i) = a(i)/2
    end do
  end subroutine
end module
program ieee_flags_read_later
  use, intrinsic :: ieee_exceptions
  use division
  implicit none
  real :: a(1000), b(1000)
  integer :: k(1000), i
  logical :: raised
  ! expect: parallel
  do i = 1, 1000
    k(i) = 1000 - i
  end do
  b = k
  call ieee_set_flag(ieee_divide_by_zero, .false.)
  call invert(a, b)
  call ieee_get_flag(ieee_divide_by_zero, raised)
  call halve(b)
  print *, raised, a(1), b(1)
end program
