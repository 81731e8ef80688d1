! The sweeps are rewritten after they are cut into bands, and must still do all their rows for a plain caller.
module sweeps
contains
  subroutine sweep(u, v, n)
    integer :: n, u(n,n), i, j
    integer, intent(in) :: v(n,n)
    do j = 2, n
      do i = 2, n
        u(i,j) = mod(u(i,j-1) + u(i-1,j) + v(i,j), 1009)
      end do
    end do
  end subroutine
  subroutine shaped(u, v)
    integer :: u(:,:), i, j
    integer, intent(in), contiguous :: v(:,:)
    do j = 2, ubound(u,2)
      do i = 2, ubound(u,1)
        u(i,j) = mod(u(i,j-1) + u(i-1,j) + v(i,j), 1009)
      end do
    end do
  end subroutine
end module
program main
  use sweeps
  integer, parameter :: n = 20
  integer :: u(n,n,n), k
  u = 1
  ! expect: threaded
  do k = 2, n
    call sweep(u(:,:,k), u(:,:,k-1), n)
  end do
  call sweep(u(:,:,1), u(:,:,n), n)
  ! expect: threaded
  do k = 2, n
    call shaped(u(:,k,:), u(:,k-1,:))
  end do
  print *, sum(u)
end program
