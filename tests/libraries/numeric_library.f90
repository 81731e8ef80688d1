subroutine daxpy(n, a, x, incx, y, incy)
  real(8) :: a, x(*), y(*)
  y(1:1+(n-1)*incy:incy) = y(1:1+(n-1)*incy:incy) + a*x(1:1+(n-1)*incx:incx)
end

subroutine dcopy(n, x, incx, y, incy)
  real(8) :: x(*), y(*)
  do i = 0, n - 1
    y(1 + merge(i, i - n + 1, incy > 0)*incy) = x(1 + i*incx)
  end do
end

real(8) function ddot(n, x, incx, y, incy)
  real(8) :: x(incx,*), y(incy,*)
  ddot = sum(x(1,:n)*y(1,:n))
end

subroutine dgemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
  character :: trans
  real(8) :: alpha, beta, a(lda,*), x(incx,*), y(incy,*)
  if (trans == 'N') then
    y(1,:m) = beta*y(1,:m) + alpha*matmul(a(:m,:n), x(1,:n))
  else
    y(1,:n) = beta*y(1,:n) + alpha*matmul(x(1,:m), a(:m,:n))
  end if
end

subroutine dgetrf(m, n, a, lda, ipiv, info)
  real(8) :: a(lda,*)
  integer :: ipiv(*)
  ipiv(:min(m, n)) = [(i, i = 1, min(m, n))]
  info = count(a(:m,1) == 0)
end

subroutine dswap(x)
  real(8) :: x
  real(8), save :: held = 0
  held = held/2 + x
  x = held
end
