! The name that SELECT RANK gives can allocate its selector, or aim it, so the caller's array has other bounds after.
module any_rank
  implicit none
  integer, target :: pool(60)
contains
  subroutine renew(x)
    integer, allocatable :: x(..)
    select rank (x)
    rank (1)
      deallocate(x)
      allocate(x(0:40))
      x = 2
    end select
  end subroutine

  subroutine aim(x)
    integer, pointer :: x(..)
    select rank (x)
    rank (1)
      x => pool(2:41)
    end select
  end subroutine
end module

program moved_in_select_rank
  use any_rank
  implicit none
  integer, allocatable :: u(:)
  integer, pointer :: p(:)
  integer :: k
  pool = 1
  allocate(u(20), p(20))
  call renew(u)
  u = u + 1
  call aim(p)
  do k = 1, 20
    p(k) = pool(k) + k
  end do
  print *, u, pool
end program
