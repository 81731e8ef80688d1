! An element is not kept in a scalar when its subscript changes under another name.
module m
  type cursor
    integer, pointer :: at
  end type
contains
  subroutine spread_out(c, a, n, here)
    integer :: n, i, k, c(n), a(n, n)
    integer, target :: j
    type(cursor) :: here
    here%at => j
    do i = 1, n
      do k = 1, n
        j = k
        c(here%at) = c(here%at) + a(k, i)
      end do
    end do
    associate (place => j)
      do i = 1, n
        do k = 1, n
          j = n + 1 - k
          c(place) = c(place) + a(k, i)*k
        end do
      end do
    end associate
  end subroutine
end module
program p
  use m
  type(cursor) :: here
  integer :: c(40), a(40, 40)
  c = 0; a = 2
  call spread_out(c, a, 40 + command_argument_count(), here)
  print *, c
end program
