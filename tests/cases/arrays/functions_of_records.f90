! A function of a record stands for its expression only if no other can run and the caller may name its components.
module hidden
  implicit none
  type :: secret
    integer, private :: v(6) = [1, 2, 3, 4, 5, 6]
  end type
contains
  function revealed(s) result(r)
    type(secret), intent(in) :: s
    integer :: r(6)
    r = 2*s%v
  end function
end module
module fields
  implicit none
  type :: field
    integer, allocatable :: u(:)
    integer :: c = 2
  contains
    procedure :: bend, shifted, advance
    procedure, pass(self) :: scaled
  end type
  type, extends(field) :: mirrored
  contains
    procedure :: shifted => reversed
  end type
contains
  function bend(self) result(b)
    class(field), intent(in) :: self
    integer :: b(size(self%u))
    b = cshift(self%u, 1) - self%c*self%u
  end function
  function scaled(k, self) result(b)
    integer, intent(in) :: k
    class(field), intent(in) :: self
    integer :: b(size(self%u))
    b = k*self%u
  end function
  function shifted(self) result(b)
    class(field), intent(in) :: self
    integer :: b(size(self%u))
    b = cshift(self%u, 1)
  end function
  function reversed(self) result(b)
    class(mirrored), intent(in) :: self
    integer :: b(size(self%u))
    b = self%u(size(self%u):1:-1)
  end function
  subroutine advance(self)
    class(field), intent(inout) :: self
    ! array: threaded
    self%u = self%u + self%c*self%bend()
    print *, self%u
    self%u = self%u + self%scaled(3)
    ! array: kept
    self%u = self%u + self%shifted()
  end subroutine
end module
program functions_of_records
  use hidden
  use fields
  implicit none
  type(mirrored) :: f
  type(secret) :: s
  f%u = [3, 1, 4, 1, 5, 9]
  call f%advance()
  ! array: kept
  f%u = f%u + revealed(s)
  print *, f%u
end program
