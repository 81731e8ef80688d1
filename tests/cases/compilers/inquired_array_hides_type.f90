! gfortran takes an array that only inquiries mention for the host's type or generic procedure of that name.
module shapes
  implicit none
  type point
    integer :: x
  end type
  interface twice
    module procedure shift
  end interface
contains
  subroutine shift(a, b, n)
    integer, intent(in) :: n, a(n)
    integer, intent(out) :: b(n)
    integer :: point(n)
    point = a*2
    b = cshift(point, 1)
  end subroutine

  subroutine shift_back(a, b, n)
    integer, intent(in) :: n, a(n)
    integer, intent(out) :: b(n)
    integer :: twice(n)
    twice = a*2
    b = cshift(twice, -1)
  end subroutine
end module

program unstored_array_hides_type
  use shapes
  implicit none
  integer :: a(12), b(12), i
  a = [(i, i = 1, 12)]
  call shift(a, b, 12 + command_argument_count())
  call shift_back(b, a, 12 + command_argument_count())
  print *, a, b
end program
