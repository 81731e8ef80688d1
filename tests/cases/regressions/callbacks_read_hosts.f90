! A pure procedure that is chosen at run time may read the host's variables, and a pointer component any target.
program p
  implicit none
  type view
    integer, pointer :: p
  end type
  abstract interface
    pure integer function getter()
    end function
  end interface
  type(view) :: v
  integer, target :: seen
  integer :: t, r(100), i
  v%p => seen
  do i = 1, 100
    seen = 3*i
    r(i) = seen
  end do
  print *, v%p
  call fill(current)
  print *, sum(r)
contains
  pure integer function current()
    current = t
  end function
  subroutine fill(f)
    procedure(getter) :: f
    integer :: j
    ! expect: serial
    do j = 1, 100
      t = j
      r(j) = f()
    end do
  end subroutine
end program
