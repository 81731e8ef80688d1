! A new variable has the kind of its value, and an argument whose type is not known is not taken for a DIM.
module kinds_of_values
  implicit none
  interface operator(.over.)
    module procedure over
  end interface
contains
  elemental logical function over(x, y)
    integer, intent(in) :: x, y
    over = x > y
  end function
  function both(p, q) result(r)
    logical(1), intent(in) :: p(:), q(:)
    logical :: r(size(p))
    r = p .and. q
    r(1) = .true.
  end function
  elemental integer function bumped(x, wanted)
    integer, intent(in) :: x
    logical(1), intent(in) :: wanted
    bumped = merge(x + 1, 0, wanted)
  end function
  function rounded(x) result(r)
    real(8), intent(in) :: x(:)
    real :: r(size(x))
    r = real(x*(1d0, 0d0))
  end function
end module
program types_of_values
  use kinds_of_values
  implicit none
  integer :: a(4), b(4, 4), s
  logical(1) :: p(4), q(4)
  logical(8) :: wide(4), table(4, 4)
  logical :: m(4)
  real(8) :: x(4), y(4), top
  a = [1, 5, -2, 7]
  print *, a
  ! array: kept
  s = sum(a, a .over. 3)
  print *, s
  ! array: kept
  s = sum(a, [.true., .false., .true., .false.])
  print *, s
  p = a > 0
  q = a < 6
  print *, p, q
  m = both(p, q)
  print *, m
  q = a < 7
  ! array: threaded
  a = bumped(a, any(p .and. q))
  print *, a
  wide = p
  table = .false.
  b = spread(a, 2, 4)
  print *, wide, table, b
  ! array: threaded
  table = merge(spread(wide .or. 7/a > 0, 1, 4), table, b > 3)
  print *, table
  x = a/3d0
  print *, x
  top = maxval(real(x*(1d0, 0d0)))
  print *, top
  y = rounded(x)
  print *, y
end program
