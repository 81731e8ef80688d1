! Names for the arrays of one level, chosen by a dummy; and work arrays that each call allocates.
module grids
  type :: level
    integer, allocatable :: u(:,:), r(:,:)
  end type
contains
  subroutine transfer_down(g, l, m)
    type(level), intent(inout) :: g(:)
    integer, intent(in) :: l, m
    integer, allocatable :: work(:,:)
    integer :: k
    associate (u => g(l)%u, r => g(l)%r, other => g(m)%u)
      ! array: threaded
      r(2:4,:) = u(1:3,:) + u(2:4,:)
      u(1:3,:) = mod(other(2:4,:) + r(2:4,:), 19)
    end associate
    k = l
    associate (u => g(k)%u)
      k = 3 - k
      u(2:4,:) = u(2:4,:) + g(k)%u(1:3,:)
    end associate
    work = 2*g(l)%u
    g(m)%r = work - g(m)%r
  end subroutine
end module
program levels
  use grids
  type(level) :: g(2)
  integer :: i, step
  g(1)%u = reshape([(i, i = 1, 12)], [4, 3])
  g(2)%u = 2*g(1)%u
  g(1)%r = g(2)%u
  g(2)%r = g(1)%u
  do step = 1, 2
    call transfer_down(g, 1, step)
  end do
  print *, g(1)%u, g(1)%r, g(2)%u, g(2)%r
end program
