! The modules that compiled.f90 uses. The test compiles them, and does not show telaio their source.
module base
  implicit none
  integer, parameter :: wp = kind(1d0), width = 8
  real(wp) :: table(100) = 1
end module

module toolbox
  use base, only: wp, width, alias => table
  use iso_c_binding, only: c_ptr, c_null_ptr
  implicit none
  private :: hidden, scaled_real, scaled_integer
  real(wp) :: head(50), tail(50), left(100), right(100), hidden
  real(wp), pointer :: aimed(:)
  real(wp), volatile :: beacon
  integer :: ticks = 0
  common /joint/ head, tail
  equivalence (left(2), right(1))
  type point
    real(wp) :: x, y
  end type
  type, extends(point) :: body
    real(wp) :: mass = 1
  end type
  type view
    real(wp), pointer :: cell
  end type
  type tally
    integer :: total = 0
  contains
    procedure :: take
    generic :: assignment(=) => take
  end type
  interface scaled
    module procedure scaled_real, scaled_integer
  end interface
  interface operator(.eqv.)
    module procedure joined
  end interface
  interface operator(.next.)
    module procedure erf
  end interface
contains
  pure real(wp) function scaled_real(x)
    real(wp), intent(in) :: x
    scaled_real = 2*x
  end function

  elemental real(wp) function scaled_integer(k)
    integer, intent(in) :: k
    scaled_integer = 3*k
  end function

  pure subroutine halve(from, to)
    real(wp), intent(in) :: from
    real(wp), intent(out) :: to
    to = from/2
  end subroutine

  real(wp) function erf(x)
    real(wp), intent(in) :: x
    ticks = ticks + 1
    erf = x + ticks
  end function

  integer function joined(p, q)
    integer, intent(in) :: p, q
    ticks = ticks + 1
    joined = ticks*p + q
  end function

  subroutine take(to, from)
    class(tally), intent(inout) :: to
    type(tally), intent(in) :: from
    ticks = ticks + 1
    to%total = from%total + ticks
  end subroutine
end module
