module kinds
  implicit none
  private
  integer, parameter, public :: wp = kind(1.0)   ! working precision
end module kinds

module shapes
  use kinds, only: wp
  implicit none
  real(wp) :: unit_size = 2.0_wp
  type :: box
    real(wp) :: unit_size = 1.0_wp, sides(2) = (/ 3.0_wp, 4.0_wp /)
  contains
    procedure :: area
  end type box
contains
  real(wp) function area(self)
    class(box), intent(in) :: self
    area = product(self%sides) * self%unit_size * unit_size
  end function area

  subroutine grow(b,   by,   &  ! the factor
                  times)
    type(box), intent(inout) :: b
    real(wp), intent(in) :: by
    integer, intent(in), optional :: times
    integer :: k,   count   ! two of them
    count = 1
    if (present(times)) count = times
    do k = 1,count
      b%sides = b%sides*by   ! both sides
    end do
    call report()
  contains
    subroutine report()
      if (count .GT. 1) write(*,*) 'count', count
    end subroutine report
  end subroutine grow
end module shapes

program main
  use shapes, scale => unit_size
  implicit none
  interface
    function twice(x)
      use kinds
      real(wp) :: twice, x
    end function twice
  end interface
  type(box) :: b
  integer :: unit_size, i
  real, allocatable :: h(:)
  unit_size = 3
  call grow(b, by=2.0, times=unit_size)
  block
    real :: i
    i = 0.5
    print '(f8.2)', i
  end block
  allocate (h(4))
  do i = 1, 4
    h(i) = twice(real(i)) + scale
  end do
  print '(6f8.2)', b%area(), h
end program main

function twice(x)
  use kinds
  real(wp) :: twice, x
  twice = 2*x
end function twice
