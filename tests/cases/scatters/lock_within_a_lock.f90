! The outer loop locks its call. With one thread, a lock in the callee's loop would wait for that one forever.
module locks
  implicit none
contains
  integer function heavy(c)
    integer :: c, j
    heavy = c
    do j = 1, 1500
      heavy = mod(heavy*31 + j, 1009)
    end do
  end function
  subroutine flip(a, at, v)
    integer :: a(*), at, v
    a(at) = ieor(a(at), v)
  end subroutine
  subroutine inner(a, v)
    integer :: a(*), v, k, h
    ! expect: serial
    do k = 1, 40
      h = heavy(k + v)
      call flip(a, 1 + mod(h, 19), h)
    end do
  end subroutine
  subroutine outer(a, n)
    integer :: a(*), n, k, j, v
    ! expect: threaded
    do k = 1, n
      v = k
      do j = 1, 1000
        v = heavy(v)
      end do
      call inner(a, v)
    end do
    call inner(a, 3)
  end subroutine
end module

program lock_within_a_lock
  use locks
  integer, allocatable :: bits(:)
  allocate(bits(20 + command_argument_count()))
  bits = 1
  call outer(bits(1), 8)
  print *, bits
end program
