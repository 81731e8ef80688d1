! A pure subroutine may write through the pointer in an argument that it takes by value.
module counters
  implicit none
  type :: counter
    integer, pointer :: total
  end type
contains
  pure subroutine add(x, i)
    type(counter), value :: x
    integer, intent(in) :: i
    x%total = mod(3*x%total + i, 1001)
  end subroutine
  subroutine add_all(f, c)
    procedure(add) :: f
    type(counter) :: c
    integer :: i
    ! expect: serial
    do i = 1, 30
      call f(c, i)
    end do
    ! expect: serial
    do i = 1, 30
      call f(counter(c%total), i)
    end do
    ! expect: serial
    do i = 1, 30
      call add(c, i)
    end do
  end subroutine
end module
program pure_value_pointer
  use counters
  implicit none
  integer, target :: total
  total = 0
  call add_all(add, counter(total))
  print *, total
end program
