! The calls in `both` could be written out and fused, but only their procedures know the band.
module sweeps
  integer, parameter :: n = 70
contains
  subroutine gather(u, w, k)
    integer :: k, u(n,n,6), w(n,n,6), i, j
    do j = 2, n
      do i = 2, n
        w(i,j,k) = mod(u(i,j,k-1) + w(i,j,k), 1009)
      end do
    end do
  end subroutine
  subroutine solve(u, w, k)
    integer :: k, u(n,n,6), w(n,n,6), i, j
    do j = 2, n
      do i = 2, n
        u(i,j,k) = mod(u(i,j-1,k) + w(i,j,k) + u(i,j,k), 1009)
      end do
    end do
  end subroutine
  subroutine both(u, w, k)
    integer :: k, u(n,n,6), w(n,n,6)
    call gather(u, w, k)
    call gather(u, w, k)
    call solve(u, w, k)
  end subroutine
end module
program main
  use sweeps
  integer :: u(n,n,6) = 1, w(n,n,6) = 2, k
  ! expect: threaded
  do k = 2, 6
    call both(u, w, k)
  end do
  print *, sum(u), sum(w)
end program
