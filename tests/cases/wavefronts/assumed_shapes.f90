! Module procedures that take their sizes from their arguments. A work array that is INTENT(OUT) must be private, and a
! residual is summed through a second level of calls.
module relaxation
  implicit none
contains
  subroutine weights(w, k)
    integer, intent(out) :: w(:,:)
    integer, intent(in) :: k
    integer :: i, j
    do j = 1, size(w, 2)
      do i = 1, size(w, 1)
        w(i,j) = mod(i + j*k, 7)
      end do
    end do
  end subroutine
  subroutine relax(u, w, k, change)
    integer, intent(inout) :: u(:,:,:), change
    integer, intent(in) :: w(:,:), k
    integer :: i, j, ny
    ny = size(u, 2)
    do j = 2, ny - 1
      do i = 2, size(u, 1) - 1
        u(i,j,k) = mod(w(i,j)*u(i,j-1,k) + u(i,j+1,k) + u(i-1,j,k) + u(i,j,k-1) + u(i,j,k+1), 101)
        change = change + u(i,j,k)
      end do
    end do
  end subroutine
  subroutine plane(u, k, change)
    integer, intent(inout) :: u(:,:,:), change
    integer, intent(in) :: k
    integer :: w(9,21)
    call weights(w, k)
    call relax(u, w, k, change)
  end subroutine
end module

subroutine solve(u, change)
  use relaxation
  implicit none
  integer :: u(9,21,8), w(9,21), change, k
  ! expect: threaded
  do k = 2, 7
    call weights(w, k)
    call relax(u, w, k, change)
  end do
end subroutine

program main
  use relaxation
  implicit none
  integer, allocatable :: u(:,:,:)
  integer :: k, change
  allocate (u(9,21,8))
  u = 2
  change = 0
  ! expect: threaded
  do k = 2, 7
    call plane(u, k, change)
  end do
  call solve(u, change)
  print *, change, sum(u)
end program
