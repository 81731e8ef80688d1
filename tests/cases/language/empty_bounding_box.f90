! The ends of an empty box are huge(0) and its negative. A loop over it has no iterations, but their count overflows.
module box
  implicit none
  integer :: first = huge(0), last = -huge(0)
contains
  subroutine find(a, low, high)
    integer, intent(in) :: a(9)
    integer, intent(out) :: low, high
    integer :: k
    low = huge(0)
    high = -low
    do k = 1, 9
      if (a(k) == 0) cycle
      low = min(low, k)
      high = max(high, k)
    end do
  end subroutine
  subroutine grow(k)
    integer, intent(in) :: k
    if (k < first) first = k
    if (k > last) last = k
  end subroutine
  integer function width(low, high)
    integer, intent(in) :: low, high
    integer :: i, n
    n = 0
    ! expect: parallel
    do i = max(1, low), min(9, high)
      n = n + 1
    end do
    width = n
  end function
end module

program empty_bounding_box
  use box
  implicit none
  integer :: a(9), low, high, step, i, n
  a = command_argument_count()
  call find(a, low, high)
  print *, width(low, high)
  if (a(1) > 0) call grow(1)
  n = 0
  do i = first, last
    n = n + 1
  end do
  step = a(1) - 1
  do i = maxval(a, a > 0), minval(a, a > 0), step
    n = n + 1
  end do
  print *, n
  a(3:6) = 1
  call find(a, low, high)
  print *, width(low, high)
end program
