! A pointer component that only ALLOCATE aims is each record's own. One that is aimed otherwise may be shared.
module states
  type state
    real(8), pointer :: heat(:) => null(), water(:), aimed(:), lent(:), handed(:)
  end type
contains
  subroutine warm(x)
    type(state), intent(in) :: x
    x%heat(1) = x%heat(1) + x%heat(2)
  end subroutine
  real(8) function next(x)
    type(state), intent(in) :: x
    x%water(1) = x%water(1) + 1
    next = x%water(1)
  end function
  subroutine aim(p, q)
    real(8), pointer :: p(:), q(:)
    p => q
  end subroutine
end module
program components_that_own
  use states
  implicit none
  integer, parameter :: n = 50, blocks = 40
  type(state) :: s(blocks), work
  real(8), pointer :: p(:)
  real(8) :: r(blocks)
  integer :: b, i
  allocate(work%heat(n), work%water(n))
  work%water = 0
  do b = 1, blocks
    allocate(s(b)%heat(n), s(b)%water(n), s(b)%aimed(n), s(b)%lent(n), s(b)%handed(n))
    s(b)%aimed => s(1)%aimed
    call aim(s(b)%handed, s(1)%handed)
    s(b)%aimed = 0; s(b)%lent = 0; s(b)%handed = 0
  end do
  p => s(3)%lent
  ! expect: parallel
  do b = 1, blocks
    s(b)%heat(1) = b; s(b)%water(1) = 1
    ! expect: serial
    do i = 2, n
      s(b)%heat(i) = sqrt(s(b)%heat(i-1) + s(b)%water(i-1))
      s(b)%water(i) = 1/s(b)%heat(i)
    end do
  end do
  ! expect: parallel
  do b = 1, blocks
    call warm(s(b))
  end do
  ! expect: serial
  do b = 2, blocks
    s(b)%heat(2) = s(b-1)%heat(2) + 1
  end do
  ! expect: serial
  do b = 1, blocks
    r(b) = next(work)
  end do
  ! expect: serial
  do b = 1, blocks
    work%heat(1) = b
    r(b) = r(b) + work%heat(1)
  end do
  ! expect: serial
  do b = 1, blocks
    s(b)%aimed(1) = s(b)%aimed(1)/2 + b
  end do
  ! expect: serial
  do b = 1, blocks
    s(b)%handed(1) = s(b)%handed(1)/2 + b
  end do
  ! expect: serial
  do b = 1, blocks
    s(b)%lent(1) = p(1) + b
  end do
  print *, r, s(7)%heat(1:3), s(9)%water(n), s(2)%aimed(1), s(2)%handed(1), s(blocks)%lent(1)
end program
