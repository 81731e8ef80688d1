! A SEQUENCE type is one type in all units.
subroutine hook(c, i)
  implicit none
  type chain
    sequence
    integer :: v(200001)
  end type
  type(chain) :: c
  integer :: i
  c%v(i + 1) = i
end subroutine
program p
  implicit none
  type chain
    sequence
    integer :: v(200001)
  end type
  type(chain), save :: c
  integer :: i, r(200000)
  c%v = 1
  ! expect: serial
  do i = 1, 200000
    call hook(c, i)
    r(i) = mod(c%v(i), 1000)
  end do
  print *, sum(r)
end program
