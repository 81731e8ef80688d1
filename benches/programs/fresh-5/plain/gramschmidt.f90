! QR factorisation by modified Gram-Schmidt, and least-squares solutions for a few sets of observations.
program regression
  implicit none
  integer, parameter :: m = 1400, n = 750, nrhs = 6
  real(8), allocatable :: a(:,:), r(:,:), b(:), x(:)
  real(8) :: chkr, chkx, resid
  integer :: i, j, l
  allocate (a(m,n), r(n,n), b(m), x(n))
  do j = 1, n
    do i = 1, m
      a(i,j) = mod(11*i + 23*j + i*j, 67)/67d0 - 0.4d0
    end do
    a(j,j) = a(j,j) + 25
  end do
  call mgs(m, n, a, r)
  chkr = 0
  do j = 1, n
    chkr = chkr + sum(abs(r(1:j,j)))*(1 + mod(j, 7))
  end do
  chkx = 0
  resid = 0
  do l = 1, nrhs
    do i = 1, m
      b(i) = 1 + 0.1d0*mod(i*l, 19)
    end do
    call solve(m, n, a, r, b, x)
    chkx = chkx + sum(x**2)
    resid = resid + sum(b**2)
  end do
  print '(ES20.12)', chkr, chkx, resid
end program regression

subroutine solve(m, n, q, r, b, x)
  implicit none
  integer, intent(in) :: m, n
  real(8), intent(in) :: q(m,n), r(n,n)
  real(8), intent(inout) :: b(m)
  real(8), intent(out) :: x(n)
  real(8) :: s
  integer :: i, k
  do k = 1, n
    s = 0
    do i = 1, m
      s = s + q(i,k)*b(i)
    end do
    x(k) = s
    b = b - s*q(:,k)
  end do
  do k = n, 1, -1
    x(k) = x(k)/r(k,k)
    x(1:k-1) = x(1:k-1) - x(k)*r(1:k-1,k)
  end do
end subroutine solve

subroutine mgs(m, n, a, r)
  implicit none
  integer, intent(in) :: m, n
  real(8), intent(inout) :: a(m,n)
  real(8), intent(out) :: r(n,n)
  integer :: i, j, k
  r = 0
  do k = 1, n
    r(k,k) = sqrt(sum(a(:,k)**2))
    a(:,k) = a(:,k)/r(k,k)
    do j = k + 1, n
      do i = 1, m
        r(k,j) = r(k,j) + a(i,k)*a(i,j)
      end do
      do i = 1, m
        a(i,j) = a(i,j) - r(k,j)*a(i,k)
      end do
    end do
  end do
end subroutine mgs
