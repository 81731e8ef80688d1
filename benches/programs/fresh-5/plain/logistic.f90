! Ridge-penalised logistic regression fitted by batch gradient descent.
program classify
  implicit none
  integer, parameter :: n = 9000, nf = 120, maxit = 250
  real(8), allocatable :: x(:,:), y(:), w(:)
  real(8) :: brier, s
  integer :: i, k, seed
  allocate (x(n,nf), y(n), w(nf))
  seed = 3
  do k = 1, nf
    do i = 1, n
      seed = mod(1366*seed + 150889, 714025)
      x(i,k) = seed/357012.5d0 - 1
    end do
  end do
  do i = 1, n
    s = x(i,1) - 0.7d0*x(i,5) + 0.5d0*x(i,nf) + 0.1d0*(mod(7*i, 19) - 9)
    y(i) = merge(1, 0, s > 0)
  end do
  w = 0
  call descend(n, nf, maxit, 0.5d0, 1d-3, x, y, w, brier)
  print '(ES20.12)', brier, sum(w**2), sum(abs(w))
end program classify

subroutine descend(n, nf, maxit, rate, ridge, x, y, w, brier)
  implicit none
  integer, intent(in) :: n, nf, maxit
  real(8), intent(in) :: rate, ridge, x(n,nf), y(n)
  real(8), intent(inout) :: w(nf)
  real(8), intent(out) :: brier
  real(8) :: g(nf), z, err, gnorm
  integer :: i, k, it
  it = 0
  gnorm = 1
  do while (gnorm > 1d-12 .and. it < maxit)
    g = 0
    brier = 0
    do i = 1, n
      z = 0
      do k = 1, nf
        z = z + w(k)*x(i,k)
      end do
      err = 1/(1 + exp(-z)) - y(i)
      brier = brier + err**2
      do k = 1, nf
        g(k) = g(k) + err*x(i,k)
      end do
    end do
    g = g/n + ridge*w
    w = w - rate*g
    gnorm = sqrt(sum(g**2))
    it = it + 1
  end do
end subroutine descend
