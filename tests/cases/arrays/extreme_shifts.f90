! A shift may be as far as its kind allows.
program extreme_shifts
  implicit none
  integer :: a(50), b(50), i, shifts(4)
  integer(8) :: long_shifts(3)
  a = [(i, i = 1, 50)]
  shifts = [-huge(0), huge(0), 3 - huge(0), -7]
  long_shifts = [-huge(0_8), huge(0_8), -5000000000_8]
  do i = 1, size(shifts)
    call turn(shifts(i))
    print *, b(1), b(50)
  end do
  do i = 1, size(long_shifts)
    call turn_far(long_shifts(i))
    print *, b(1), b(50)
  end do
contains
  subroutine turn(k)
    integer, intent(in) :: k
    ! array: threaded
    b = cshift(a, -k) + 100*cshift(cshift(a, k), k)
  end subroutine
  subroutine turn_far(k)
    integer(8), intent(in) :: k
    ! array: threaded
    b = cshift(a, k) + 1
  end subroutine
end program
