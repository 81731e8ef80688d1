! Constants that take the place of variables must not make an operation that a compiler rejects.
module guarded
  implicit none
  type scaler
    real(8) :: fallback = 2
  contains
    procedure :: inverse, root, reduced
  end type
contains
  elemental real(8) function inverse(self, x, d)
    class(scaler), intent(in) :: self
    real(8), intent(in) :: x, d
    inverse = x*merge(1/d, self%fallback, d /= 0)
  end function

  elemental real(8) function root(self, x, d)
    class(scaler), intent(in) :: self
    real(8), intent(in) :: x, d
    root = x*merge(sqrt(d), self%fallback, d > 0)
  end function

  elemental integer function reduced(self, k, p)
    class(scaler), intent(in) :: self
    integer, intent(in) :: k, p
    reduced = mod(k, p)
  end function

  pure function first_inverse(x) result(y)
    real(8), intent(in) :: x(:)
    real(8) :: y(size(x)), w(size(x))
    w = 0
    w(1) = x(1)
    y = merge(1/w, x, w /= 0)
  end function

  subroutine apply(s, a, b, k)
    type(scaler), intent(in) :: s
    real(8), intent(inout) :: a(:), b(:)
    integer, intent(inout) :: k(:)
    real(8), parameter :: weights(3) = [1d200, 2d0, 4d0]
    integer :: term
    a = s%inverse(b, 0d0)
    print *, a(3)
    a = s%inverse(b, 4d0)
    print *, a(3)
    a = s%root(b, -1d0)
    print *, a(3)
    a = first_inverse(b)
    print *, a(3)
    if (k(1) < 0) k = s%reduced(k, 0)
    do term = 1, 3
      a = min(a, weights(term)*weights(term)*b)
    end do
    print *, a(3)
  end subroutine
end module

program inlined_constants
  use guarded
  implicit none
  type(scaler) :: s
  real(8) :: a(20), b(20)
  integer :: k(20), i
  k = [(i, i = 1, 20)]
  b = k
  call apply(s, a, b, k)
end program
