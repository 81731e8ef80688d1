! A character constant is longer than the literal that defines it.
module work
  implicit none
  real, target :: w(8)
contains
  subroutine fill(x)
    character(5), parameter :: tag = 'ab'
    real, intent(in) :: x
    integer :: j
    do j = 1, 8
      w(j) = index(tag, ' ') + x*j
    end do
  end subroutine
end module
program inline_padded_constant
  use work
  implicit none
  real :: a(40)
  integer :: i
  do i = 1, 40
    call fill(real(i))
    a(i) = sum(w)
  end do
  w = 0
  print *, sum(a)
end program
