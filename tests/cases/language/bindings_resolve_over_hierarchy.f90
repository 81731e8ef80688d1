! A call through a polymorphic object counts as a call of each procedure that overrides the binding.
module shapes
  implicit none
  integer :: calls = 0
  type, abstract :: shape
    integer :: size = 2
  contains
    procedure(measure), deferred :: area
    procedure :: rim, twice, depth
    generic :: outline => rim
  end type
  abstract interface
    integer function measure(self, k)
      import
      class(shape), intent(in) :: self
      integer, intent(in) :: k
    end function
  end interface
contains
  integer function rim(self, k)
    class(shape), intent(in) :: self
    integer, intent(in) :: k
    rim = 4*self%size*k
  end function
  integer function twice(self, k)
    class(shape), intent(in) :: self
    integer, intent(in) :: k
    twice = 2*self%area(k)
  end function
  recursive integer function depth(self, k)
    class(shape), intent(in) :: self
    integer, intent(in) :: k
    depth = k
  end function
  subroutine tabulate(s, table)
    class(shape), intent(in) :: s
    integer :: table(40), k
    ! expect: parallel
    do k = 1, 40
      table(k) = s%twice(k) + s%depth(mod(k, 4))
    end do
    ! expect: serial
    do k = 1, 40
      table(k) = table(k) + s%rim(k)
    end do
    ! expect: serial
    do k = 1, 40
      table(k) = table(k) + s%outline(k)
    end do
  end subroutine
end module
module squares
  use shapes, only: figure => shape, calls
  implicit none
  type, extends(figure) :: square
  contains
    procedure :: area => square_area, depth => square_depth
  end type
  type, extends(square) :: counted
  contains
    procedure rim
  end type
contains
  integer function square_area(self, k)
    class(square), intent(in) :: self
    integer, intent(in) :: k
    integer :: i
    square_area = 0
    do i = 1, k
      square_area = square_area + self%size*i
    end do
  end function
  recursive integer function square_depth(self, k) result(d)
    class(square), intent(in) :: self
    integer, intent(in) :: k
    d = 0
    if (k > 0) d = 1 + self%depth(k - 1)
  end function
  integer function rim(self, k)
    class(counted), intent(in) :: self
    integer, intent(in) :: k
    calls = mod(3*calls + k, 1009)
    rim = calls
  end function
end module
program bindings
  use shapes, only: tabulate
  use squares
  integer :: table(40)
  type(counted) :: c
  call tabulate(c, table)
  print *, table
end program
