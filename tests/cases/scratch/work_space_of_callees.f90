! A callee's saved, module or host scratch gets a copy in each thread, unless a value passes from call to call.
module mesh
  implicit none
  integer :: square
contains
  subroutine gather(first, count, field, total)
    integer, intent(in) :: first, count, field(:)
    integer, intent(out) :: total
    integer, save :: picked(8)
    integer :: i
    do i = 1, count
      picked(i) = field(first + i - 1)**2
    end do
    total = 0
    do i = 1, count
      if (picked(i) < 9) cycle
      square = picked(i)*i
      total = total + square
    end do
  end subroutine
  subroutine smooth(value)
    integer, intent(inout) :: value
    integer :: history(2) = 0
    history(2) = history(1)
    history(1) = value
    value = sum(history)
  end subroutine
end module
program work_space_of_callees
  use mesh
  implicit none
  integer :: field(320), part(40), row(3), b
  field = [(mod(b, 11), b = 1, 320)]
  ! expect: threaded
  do b = 1, 40
    call gather(8*b - 7, 8, field, part(b))
  end do
  ! expect: threaded
  do b = 1, 40
    call widen(part(b))
  end do
  ! expect: serial
  do b = 1, 40
    call smooth(part(b))
  end do
  print *, part
contains
  subroutine widen(value)
    integer, intent(inout) :: value
    row = [value, 2*value, 1]
    value = row(1) + row(2)*row(3)
  end subroutine
end program
