! Elemental bindings and padded rows need no temporary, and loops in order need a buffer only to read backwards.
module rows
  type :: rule
    integer :: floor, scale
  contains
    procedure :: clip, constant
  end type
contains
  elemental integer function clip(self, x)
    class(rule), intent(in) :: self
    integer, intent(in) :: x
    integer :: y
    y = x*self%scale/2
    clip = max(mod(y, 17), self%floor)
  end function
  elemental integer function constant(self, x)
    class(rule), intent(in) :: self
    integer, intent(in) :: x
    constant = self%scale
  end function
  pure subroutine sweep(r, v, m, n)
    class(rule), intent(in) :: r
    integer, intent(in) :: n
    integer, intent(inout) :: v(0:n), m(0:n,0:n)
    integer :: k
    do k = n - 1, 0, -1
      v(0:k) = v(1:k+1) + 2*v(0:k)
      v(0:k) = r%clip(v(0:k))
    end do
    v(1:n) = r%clip(v(0:n-1) + 1)
    v(1) = v(1) + sum(r%constant(v))
    m(1:n,0:n-1) = r%clip(m(0:n-1,1:n)) + m(1:n,0:n-1)
    v(2) = v(2) + m(1,1)
    m(0:n-1,1:n) = r%clip(m(1:n,0:n-1))
  end subroutine
  subroutine pad(a, d, e)
    integer :: a(:), d(:), e(:)
    ! array: threaded
    d = [7, a] + 2*[a, d(1)]
    e = [e(size(e)), d, e(1)]
    e = [e(2:), e(1)]
    print *, e
    e = [1, 2, e(:size(e)-2)]
    print *, d, e
  end subroutine
end module
program serial_rows
  use rows
  integer :: v(0:6), m(0:6,0:6), d(5), e(7), i
  v = [(i*i, i = 0, 6)]
  m = reshape([(mod(7*i, 13), i = 1, 49)], [7, 7])
  call sweep(rule(2, 3), v, m, 6)
  print *, v, m
  d = 3
  e = v
  do i = 0, 4
    call pad(v(1:i), d(:i+1), e(:i+3))
  end do
end program
