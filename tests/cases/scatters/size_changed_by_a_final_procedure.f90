! A final procedure changes the bound of the ALLOCATE as its unit returns, so the bound no longer tells the size.
module sizes
  implicit none
  integer :: n
  integer, allocatable :: sums(:)
  type guard
    integer :: unused
  contains
    final :: reset
  end type
contains
  subroutine reset(self)
    type(guard) :: self
    n = 3
  end subroutine
  subroutine set_up()
    type(guard) :: own
    own%unused = 0
    allocate(sums(n))
  end subroutine
  subroutine locate(c, at)
    integer :: c, at
    at = 1 + mod(c*7, 20)
  end subroutine
  subroutine scatter(a)
    integer :: a(*), c, at
    ! expect: serial
    do c = 1, 9000
      call locate(c, at)
      a(at) = a(at) + c
    end do
  end subroutine
end module

program size_changed_by_a_final_procedure
  use sizes
  n = 20 + command_argument_count()
  call set_up()
  sums = 1
  call scatter(sums)
  print *, sums
end program
