! Least-squares fit of point-mass sources to geoid heights along a track,
! by modified Gram-Schmidt QR factorisation with damping rows.
module least_squares
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine orthogonalise(a, r)
    real(dp), intent(inout) :: a(:,:)
    real(dp), intent(out) :: r(:,:)
    integer :: j, k
    r = 0
    do k = 1, size(r, 1)
      r(k,k) = sqrt(sum(a(:,k)**2))
      a(:,k) = a(:,k)/r(k,k)
      do j = k + 1, size(a, 2)
        r(k,j) = dot_product(a(:,k), a(:,j))
        a(:,j) = a(:,j) - r(k,j)*a(:,k)
      end do
    end do
  end subroutine orthogonalise
end module least_squares

program geoid
  use least_squares
  implicit none
  integer, parameter :: nobs = 1200, nsrc = 1160
  real(dp), parameter :: depth = 1.5_dp, damping = 0.4_dp
  real(dp), allocatable :: a(:,:), r(:,:), mass(:)
  real(dp) :: x, chk
  integer :: i, j
  allocate (a(nobs+nsrc,nsrc+1), r(nsrc,nsrc+1), mass(nsrc))
  a = 0
  do j = 1, nsrc
    do i = 1, nobs
      x = real(i, dp)*nsrc/nobs - j
      a(i,j) = 1/sqrt(x*x + depth**2)
    end do
    a(nobs+j,j) = damping
  end do
  ! The data go in the last column.
  do i = 1, nobs
    a(i,nsrc+1) = 30 + 8*sin(0.021_dp*i) + 0.1_dp*mod(7*i, 13)
  end do
  call orthogonalise(a, r)
  do j = nsrc, 1, -1
    mass(j) = (r(j,nsrc+1) - dot_product(r(j,j+1:nsrc), mass(j+1:nsrc)))/r(j,j)
  end do
  chk = 0
  do j = 1, nsrc
    chk = chk + sum(r(1:j,j)**2)*(1 + mod(j, 7)) + r(j,j)
  end do
  print '(ES20.12)', chk, sum(mass**2), sum(a(:,nsrc+1)**2)
end program geoid
