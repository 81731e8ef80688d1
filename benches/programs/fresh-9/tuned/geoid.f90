! Least-squares fit of point-mass sources to geoid heights along a track,
! by modified Gram-Schmidt QR factorisation with damping rows.
! Tuned: panels of 16 applied to four columns at a time, update fused with the next dot product, SIMD sums, threads over columns.
module least_squares
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine orthogonalise(a, r)
    real(dp), intent(inout), contiguous :: a(:,:)
    real(dp), intent(out), contiguous :: r(:,:)
    integer :: j, k, kk, ke, m, n, nc, j4, kn
    real(dp) :: s1, s2, s3, s4, c1, c2, c3, c4
    m = size(a, 1); n = size(r, 1); nc = size(a, 2)
    r = 0
    !$omp parallel private(kk, ke, j4, kn, s1, s2, s3, s4, c1, c2, c3, c4)
    do kk = 1, n, 16
      ke = min(kk + 15, n)
      j4 = nc - mod(nc - ke, 4)
      !$omp single
      do k = kk, ke
        r(k,k) = sqrt(sum(a(:,k)**2))
        a(:,k) = a(:,k)/r(k,k)
        do j = k + 1, ke
          call project(m, a(:,k), a(:,j), r(k,j))
        end do
        do j = j4 + 1, nc
          call project(m, a(:,k), a(:,j), r(k,j))
        end do
      end do
      !$omp end single
      !$omp do schedule(dynamic,4)
      do j = ke + 1, j4, 4
        c1 = 0; c2 = 0; c3 = 0; c4 = 0
        do k = kk - 1, ke
          kn = min(k + 1, ke)
          s1 = 0; s2 = 0; s3 = 0; s4 = 0
          call four(m, a(:,max(k,kk)), a(:,kn), a(:,j), a(:,j+1), a(:,j+2), a(:,j+3), &
                    c1, c2, c3, c4, s1, s2, s3, s4)
          if (k < ke) r(kn,j:j+3) = [s1, s2, s3, s4]
          c1 = s1; c2 = s2; c3 = s3; c4 = s4
        end do
      end do
    end do
    !$omp end parallel
  end subroutine orthogonalise

  subroutine four(m, q, p, x1, x2, x3, x4, c1, c2, c3, c4, s1, s2, s3, s4)
    integer, intent(in) :: m
    real(dp), intent(in) :: q(m), p(m), c1, c2, c3, c4
    real(dp), intent(inout) :: x1(m), x2(m), x3(m), x4(m), s1, s2, s3, s4
    integer :: i
    !$omp simd simdlen(8) reduction(+:s1, s2, s3, s4)
    do i = 1, m
      x1(i) = x1(i) - c1*q(i); s1 = s1 + p(i)*x1(i)
      x2(i) = x2(i) - c2*q(i); s2 = s2 + p(i)*x2(i)
      x3(i) = x3(i) - c3*q(i); s3 = s3 + p(i)*x3(i)
      x4(i) = x4(i) - c4*q(i); s4 = s4 + p(i)*x4(i)
    end do
  end subroutine four

  subroutine project(m, q, x, s)
    integer, intent(in) :: m
    real(dp), intent(in) :: q(m)
    real(dp), intent(inout) :: x(m)
    real(dp), intent(out) :: s
    integer :: i
    s = 0
    !$omp simd simdlen(8) reduction(+:s)
    do i = 1, m
      s = s + q(i)*x(i)
    end do
    x = x - s*q
  end subroutine project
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
