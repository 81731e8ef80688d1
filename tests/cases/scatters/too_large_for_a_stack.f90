! Arrays whose copies must lie on the heap: a large one, and dummies of any size and bounds.
module grid
  implicit none
  integer, parameter :: n = 3000000
  integer :: density(n) = 0, place(500)
contains
  subroutine deposit()
    integer :: p
    ! expect: threaded
    do p = 1, size(place)
      density(place(p)) = density(place(p)) + p
    end do
  end subroutine
  subroutine any_bounds(v, low, high, count)
    integer :: low, high, count, v(0:high), p
    ! expect: threaded
    do p = 1, count
      v(mod(place(p), high + 1)) = v(mod(place(p), high + 1)) + low
    end do
  end subroutine
  subroutine any_stride(v)
    integer, intent(inout) :: v(:)
    integer :: p, k
    ! expect: threaded
    do p = 1, size(place)
      k = 1 + mod(place(p), 1000)
      v(k) = ieor(v(k), p)
    end do
  end subroutine
end module
program too_large_for_a_stack
  use grid
  implicit none
  integer :: p, none(0)
  place = [(1 + mod(7919*p*p, 99991)*30, p = 1, 500)]
  call deposit()
  call any_bounds(density, 3, n - 1, 500)
  call any_bounds(none, 3, -1, 0)
  call any_stride(density(n:1:-2))
  print *, sum(density), density(place(:9)), maxloc(density)
end program
