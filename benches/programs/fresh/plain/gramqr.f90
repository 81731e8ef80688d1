! Thin QR factorisation of a tall snapshot matrix by modified Gram-Schmidt.
module orthog
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine mgs(q, r)
    real(wp), intent(inout) :: q(:,:)
    real(wp), intent(out)   :: r(:,:)
    integer :: j, k
    r = 0.0_wp
    do k = 1, size(q, 2)
      r(k,k) = sqrt(sum(q(:,k)**2))
      q(:,k) = q(:,k) / r(k,k)
      do j = k + 1, size(q, 2)
        r(k,j) = dot_product(q(:,k), q(:,j))
        q(:,j) = q(:,j) - r(k,j) * q(:,k)
      end do
    end do
  end subroutine mgs
end module orthog

program gramqr
  use orthog
  implicit none
  real(wp), allocatable :: snap(:,:), r(:,:)
  real(wp) :: trace
  integer :: m, n, i, j

  m = 2400
  n = 800
  allocate(snap(m,n), r(n,n))
  do j = 1, n
    do i = 1, m
      snap(i,j) = real(mod(i*(j + 3) + 7*j*j, 1009), wp) / 1009.0_wp - 0.4_wp
    end do
    snap(3*j,j) = snap(3*j,j) + 25.0_wp
  end do

  call mgs(snap, r)

  trace = 0.0_wp
  do j = 1, n
    trace = trace + r(j,j)
  end do
  print '(3es22.13)', trace, sum(abs(r)), sum(abs(snap))
end program gramqr
