! Orthonormalizes trial orbitals on a real-space grid by modified Gram-Schmidt (psi = Q R)
! and inverts R to express the new orbitals in the old ones.
module orthogonalization
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine gram_schmidt(psi, dv, r)
    real(dp), intent(inout) :: psi(:,:)
    real(dp), intent(in) :: dv
    real(dp), intent(out) :: r(:,:)
    integer :: m, n
    r = 0.0_dp
    do n = 1, size(psi, 2)
      do m = 1, n - 1
        r(m,n) = dv*dot_product(psi(:,m), psi(:,n))
        psi(:,n) = psi(:,n) - r(m,n)*psi(:,m)
      end do
      r(n,n) = sqrt(dv*sum(psi(:,n)**2))
      psi(:,n) = psi(:,n)/r(n,n)
    end do
  end subroutine gram_schmidt

  subroutine invert_upper(r, c)
    real(dp), intent(in) :: r(:,:)
    real(dp), intent(out) :: c(:,:)
    real(dp) :: acc
    integer :: i, j, k
    c = 0.0_dp
    do j = 1, size(r, 2)
      c(j,j) = 1.0_dp/r(j,j)
      do i = j - 1, 1, -1
        acc = 0.0_dp
        do k = i + 1, j
          acc = acc + r(i,k)*c(k,j)
        end do
        c(i,j) = -acc/r(i,i)
      end do
    end do
  end subroutine invert_upper
end module orthogonalization

program orbitals
  use orthogonalization
  implicit none
  integer, parameter :: ngrid = 3375, norb = 810
  real(dp), parameter :: box = 40.0_dp
  real(dp), allocatable :: psi(:,:), r(:,:), coef(:,:)
  real(dp) :: dv, centre, x, spread2, trace
  integer :: g, n
  allocate (psi(ngrid,norb), r(norb,norb), coef(norb,norb))
  dv = box/ngrid
  do n = 1, norb
    centre = box*(n - 0.5_dp)/norb
    do g = 1, ngrid
      x = g*dv - centre
      psi(g,n) = 1.0_dp/(1.0_dp + (300 + 20*mod(n, 7))*x*x) + 1.0e-3_dp*mod(g*n + 3*g, 17)
    end do
  end do
  call gram_schmidt(psi, dv, r)
  call invert_upper(r, coef)
  spread2 = 0.0_dp
  trace = 0.0_dp
  do n = 1, norb
    do g = 1, ngrid
      spread2 = spread2 + dv*psi(g,n)**2*(1 + mod(g + 5*n, 31))
    end do
    trace = trace + r(n,n)
  end do
  print '(A,ES20.12)', 'weighted density', spread2
  print '(A,ES20.12)', 'trace of R      ', trace
  print '(A,ES20.12)', 'coefficients    ', sum(coef**2)
end program orbitals
