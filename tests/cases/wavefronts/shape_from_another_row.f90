! The second sweep asks for the size that a row of the first has given a local, and that row may be in another band.
program main
  integer :: u(20,20,20), k, s
  u = 1
  s = 0
  ! expect: serial
  do k = 2, 20
    call sweep(u, k, s)
  end do
  print *, sum(u), s
end program
subroutine sweep(u, k, s)
  integer :: k, u(20,20,20), j, s
  integer, allocatable :: w(:)
  do j = 2, 19
    w = u(1:j,j-1,k)
    u(1,j,k) = mod(w(1) + u(1,j,k-1), 1009)
  end do
  do j = 1, 20
    s = s + size(w)
  end do
end subroutine
