! Elemental procedures on records and with loops of their own, and a PURE subroutine of array statements.
module elementals
  implicit none
  type :: particle
    integer :: x, v
  end type
contains
  elemental subroutine push(p, dt, far)
    type(particle), intent(inout) :: p
    integer, intent(in) :: dt
    logical, intent(out) :: far
    p%x = p%x + dt*p%v
    far = p%x > 9
  end subroutine
  elemental subroutine add(a, b)
    integer, intent(inout) :: a
    integer, intent(in) :: b
    a = a + b
  end subroutine
  elemental type(particle) function turned(p)
    type(particle), intent(in) :: p
    turned = particle(p%v, p%x)
  end function
  elemental integer function halvings(n)
    integer, intent(in) :: n
    halvings = 0
    do while (2**halvings < n)
      halvings = halvings + 1
    end do
  end function
  pure subroutine smooth(a, b)
    integer, intent(in) :: a(:)
    integer, intent(out) :: b(:)
    b = a + cshift(a, 1)
  end subroutine
end module
program elemental_procedures
  use elementals
  implicit none
  type(particle) :: p(6)
  logical :: far(6)
  integer :: a(6), b(6), m(6,5), at(2), i
  p = [(particle(i, 7 - i), i = 1, 6)]
  ! array: threaded
  call push(p, 2, far)
  print *, p, far
  ! array: threaded
  p = turned(p)
  print *, p
  ! array: kept
  p = turned(p(6:1:-1))
  ! array: threaded
  a = halvings(p%x*p%v)
  print *, a
  ! array: kept
  call add(a, (a(6:1:-1)))
  call smooth(a, b)
  print *, a, b
  ! array: threaded
  m = reshape([(mod(i*i, 11), i = 1, 30)], [6, 5])
  print *, m
  ! array: threaded
  at = maxloc(m)
  print *, at
  at = minloc(m, mask=m > 20)
  print *, at
end program
