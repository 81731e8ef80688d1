! Neighbours share a loop only where no element is needed out of step, and a scalar replaces only a dead array.
module fusing
contains
  subroutine step(x, y, z, total)
    integer :: x(:), y(:), z(:), total
    integer :: dead(size(x)), live(size(x)), scale
    scale = 2
    ! array: threaded
    dead = x + y
    live = dead*scale
    scale = 3
    x = live - dead*scale
    total = sum(x)
    y = y + total
    z = y(size(y):1:-1)
    print *, live
  end subroutine
  subroutine unlike(x, y, n)
    integer :: x(:), y(:), n
    ! array: threaded
    x = x + 1
    y = y*2
    if (n > 0) x = y
  end subroutine
  subroutine bound(x, n)
    integer :: x(:), n
    x(1:n) = x(1:n) + 1
    n = count(x(1:n) > 2)
    x(1:n) = 0
    if (sum(x(1:n)) == 0) x(1) = 9
  end subroutine
end module
program fusion
  use fusing
  implicit none
  integer :: x(5) = [1, 2, 3, 4, 5], y(5) = [2, 7, 1, 8, 2], z(5), total, n = 4
  call bound(x, n)
  call step(x, y, z, total)
  call unlike(x, y(:3), 0)
  print *, x, y, z, total, n
end program
