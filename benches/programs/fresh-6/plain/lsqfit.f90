! Linear least squares by Householder QR factorization of a tall design matrix.
module householder
  use iso_fortran_env, only: wp => real64
  implicit none
  private
  public :: wp, qr_factor, qr_solve
contains

  ! On return the reflection vectors lie on and below the diagonal, R above it and in rdiag.
  subroutine qr_factor(a, beta, rdiag)
    real(wp), intent(inout) :: a(:,:)
    real(wp), intent(out) :: beta(:), rdiag(:)
    real(wp) :: alpha, s
    integer :: i, j, k, m, n
    m = size(a, 1)
    n = size(a, 2)
    do k = 1, n
      alpha = -sign(sqrt(sum(a(k:m,k)**2)), a(k,k))
      a(k,k) = a(k,k) - alpha
      beta(k) = -1.0_wp/(alpha*a(k,k))
      rdiag(k) = alpha
      do j = k + 1, n
        s = 0.0_wp
        do i = k, m
          s = s + a(i,k)*a(i,j)
        end do
        s = s*beta(k)
        do i = k, m
          a(i,j) = a(i,j) - s*a(i,k)
        end do
      end do
    end do
  end subroutine qr_factor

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
