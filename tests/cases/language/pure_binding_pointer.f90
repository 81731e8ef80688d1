! A pure binding may write through a pointer that only an extension has.
module counters
  implicit none
  type, abstract :: base
  contains
    procedure(action), deferred :: add
  end type
  abstract interface
    pure subroutine action(x, i)
      import :: base
      class(base), intent(inout) :: x
      integer, intent(in) :: i
    end subroutine
  end interface
  type, extends(base) :: counter
    integer, pointer :: total
  contains
    procedure :: add
  end type
contains
  pure subroutine add(x, i)
    class(counter), intent(inout) :: x
    integer, intent(in) :: i
    x%total = mod(3*x%total + i, 1001)
  end subroutine
  subroutine add_all(all)
    class(base), intent(inout) :: all(:)
    integer :: i
    ! expect: serial
    do i = 1, 30
      call all(i)%add(i)
    end do
  end subroutine
end module
program pure_binding_pointer
  use counters
  implicit none
  type(counter) :: all(30)
  integer, target :: total
  integer :: i
  total = 0
  do i = 1, 30
    all(i)%total => total
  end do
  call add_all(all)
  print *, total
end program
