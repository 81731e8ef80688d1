! Nothing is stored where a mask is false, if the array may be a constant.
module clipping
  implicit none
  type row
    integer :: v(600)
  end type
contains
  subroutine clip(a)
    integer :: a(:)
    ! array: threaded
    where (a < 0) a = 0
  end subroutine
  subroutine borrow(a)
    integer :: a(:)
    ! array: kept
    where (a < 0) a = cshift(a, 1)
  end subroutine
  subroutine clip_row(r)
    type(row) :: r
    where (r%v < 0) r%v = 0
  end subroutine
  subroutine clip_tail(a)
    integer :: a(600)
    associate (tail => a(2:))
      where (tail < 0) tail = 0
    end associate
  end subroutine
end module
program masked_constants
  use clipping
  implicit none
  integer, parameter :: c(600) = 3
  type(row), parameter :: r = row(4)
  call clip(c)
  call borrow(c)
  call clip_row(r)
  call clip_tail(c)
  print *, c(1), r%v(1)
end program
