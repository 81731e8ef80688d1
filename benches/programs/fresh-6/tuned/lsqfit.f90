! Linear least squares by Householder QR factorization of a tall design matrix.
! Tuned: the reflections of a panel are applied to four columns at a time, in parallel,
! and the update by one reflection is fused with the inner products of the next.
module householder
  use iso_fortran_env, only: wp => real64
  implicit none
  private
  public :: wp, qr_factor, qr_solve
contains

  ! On return the reflection vectors lie on and below the diagonal, R above it and in rdiag.
  subroutine qr_factor(a, beta, rdiag)
    real(wp), intent(inout), contiguous :: a(:,:)
    real(wp), intent(out), contiguous :: beta(:), rdiag(:)
    integer, parameter :: nb = 24
    integer :: j, k0, k1, k2, m, n
    m = size(a, 1)
    n = size(a, 2)
    call panel(m, n, a, beta, rdiag, 1, min(nb, n))
    !$omp parallel private(k0, k1, k2)
    do k0 = 1, n - nb, nb
      k1 = k0 + nb - 1
      k2 = min(k1 + nb, n)
      ! One thread goes ahead to the next panel.
      !$omp single
      call reflect(m, n, a, beta, k0, k1, k1 + 1, k2)
      call panel(m, n, a, beta, rdiag, k1 + 1, k2)
      !$omp end single nowait
      !$omp do schedule(dynamic)
      do j = k2 + 1, n, 8
        call reflect(m, n, a, beta, k0, k1, j, min(j + 7, n))
      end do
    end do
    !$omp end parallel
  end subroutine qr_factor

  subroutine panel(m, n, a, beta, rdiag, k0, k1)
    integer, intent(in) :: m, n, k0, k1
    real(wp), intent(inout) :: a(m,n), beta(n), rdiag(n)
    real(wp) :: alpha, s
    integer :: i, j, k
    do j = k0, k1, 4
      if (j > k0) call reflect(m, n, a, beta, k0, j - 1, j, min(j + 3, k1))
      do k = j, min(j + 3, k1)
        call reflect(m, n, a, beta, j, k - 1, k, k)
        s = 0.0_wp
        !$omp simd reduction(+:s)
        do i = k, m
          s = s + a(i,k)**2
        end do
        alpha = -sign(sqrt(s), a(k,k))
        a(k,k) = a(k,k) - alpha
        beta(k) = -1.0_wp/(alpha*a(k,k))
        rdiag(k) = alpha
      end do
    end do
  end subroutine panel

  ! Applies reflections k0 to k1 to columns j0 to j1.
  subroutine reflect(m, n, a, beta, k0, k1, j0, j1)
    integer, intent(in) :: m, n, k0, k1, j0, j1
    real(wp), intent(inout) :: a(m,n)
    real(wp), intent(in) :: beta(n)
    real(wp) :: s1, s2, s3, s4, t1, t2, t3, t4, x1, x2, x3, x4, v, w
    integer :: i, j, k, kn
    do j = j0, j1 - 3, 4
      s1 = 0; s2 = 0; s3 = 0; s4 = 0
      !$omp simd reduction(+:s1, s2, s3, s4)
      do i = k0, m
        s1 = s1 + a(i,k0)*a(i,j)
        s2 = s2 + a(i,k0)*a(i,j+1)
        s3 = s3 + a(i,k0)*a(i,j+2)
        s4 = s4 + a(i,k0)*a(i,j+3)
      end do
      do k = k0, k1
        t1 = s1*beta(k); t2 = s2*beta(k); t3 = s3*beta(k); t4 = s4*beta(k)
        a(k,j:j+3) = a(k,j:j+3) - [t1, t2, t3, t4]*a(k,k)
        kn = min(k + 1, k1)
        s1 = 0; s2 = 0; s3 = 0; s4 = 0
        !$omp simd private(v, w, x1, x2, x3, x4) reduction(+:s1, s2, s3, s4)
        do i = k + 1, m
          v = a(i,k)
          w = a(i,kn)
          x1 = a(i,j) - t1*v
          x2 = a(i,j+1) - t2*v
          x3 = a(i,j+2) - t3*v
          x4 = a(i,j+3) - t4*v
          a(i,j) = x1; a(i,j+1) = x2; a(i,j+2) = x3; a(i,j+3) = x4
          s1 = s1 + w*x1; s2 = s2 + w*x2; s3 = s3 + w*x3; s4 = s4 + w*x4
        end do
      end do
    end do
    do j = j1 - mod(j1 - j0 + 1, 4) + 1, j1
      do k = k0, k1
        s1 = 0
        !$omp simd reduction(+:s1)
        do i = k, m
          s1 = s1 + a(i,k)*a(i,j)
        end do
        t1 = s1*beta(k)
        !$omp simd
        do i = k, m
          a(i,j) = a(i,j) - t1*a(i,k)
        end do
      end do
    end do
  end subroutine reflect

  subroutine qr_solve(a, beta, rdiag, y, x, resid)
    real(wp), intent(in) :: a(:,:), beta(:), rdiag(:)
    real(wp), intent(inout) :: y(:)
    real(wp), intent(out) :: x(:), resid
    integer :: k, n
    n = size(a, 2)
    do k = 1, n
      y(k:) = y(k:) - beta(k)*dot_product(a(k:,k), y(k:))*a(k:,k)
    end do
    resid = sqrt(sum(y(n+1:)**2))
    do k = n, 1, -1
      x(k) = y(k)/rdiag(k)
      y(:k-1) = y(:k-1) - x(k)*a(:k-1,k)
    end do
  end subroutine qr_solve

end module householder

program lsqfit
  use householder
  implicit none
  integer, parameter :: nobs = 2340, npar = 1075
  real(wp), allocatable :: design(:,:), y(:), x(:), beta(:), rdiag(:)
  real(wp) :: resid, t
  integer :: i, j

  allocate (design(nobs,npar), y(nobs), x(npar), beta(npar), rdiag(npar))
  ! Lorentzian lines on a regular comb, fitted to a rippled spectrum.
  do j = 1, npar
    do i = 1, nobs
      t = (i - 0.5_wp)*npar/nobs - (j - 0.5_wp)
      design(i,j) = 1.0_wp/(1.0_wp + 1.7_wp*t*t)
    end do
  end do
  do i = 1, nobs
    y(i) = 3.0_wp + sin(0.021_wp*i) + 0.05_wp*mod(i*i, 17)
  end do

  call qr_factor(design, beta, rdiag)
  call qr_solve(design, beta, rdiag, y, x, resid)

  write (*, '(es20.12)') resid, sum(abs(rdiag)), sum([(x(j)**2*(1 + mod(j, 9)), j = 1, npar)])
end program lsqfit
