! No clause names an assumed-shape array, an allocatable or the automatic result of a host.
module hosts
  implicit none
contains
  function outer(w, n) result(v)
    integer, intent(inout) :: w(:)
    integer, intent(in) :: n
    integer :: v(n), r(1000), fixed(n)
    integer, allocatable :: work(:)
    allocate (work(n))
    r = 0
    call inner
    v = v + sum(r)
  contains
    subroutine inner
      integer :: i
      ! expect: serial
      do i = 1, 1000
        w = i
        r(i) = r(i) + sum(w)
      end do
      ! expect: serial
      do i = 1, 1000
        v = i
        r(i) = r(i) + sum(v)
      end do
      ! expect: serial
      do i = 1, 1000
        work(:) = i
        r(i) = r(i) + sum(work)
      end do
      ! expect: parallel
      do i = 1, 1000
        fixed = i
        r(i) = r(i) + sum(fixed)
      end do
    end subroutine
  end function
end module
program host_variable_copy
  use hosts
  implicit none
  integer :: w(10), v(3)
  v = outer(w, 3 + command_argument_count())
  print *, v, w
end program
