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
  real(8), allocatable :: work(:)
  integer :: nb
  nb = (n + 31)/32
  allocate (work(0:32*nf*nb+7))
  call iterate(n, nf, nb, maxit, rate, ridge, x, work(modulo(-loc(work)/8, 8_8)), y, w, brier)
end subroutine descend

! The samples are packed in strips of 32, which stay in cache between the two products.
subroutine iterate(n, nf, nb, maxit, rate, ridge, x, xp, y, w, brier)
  implicit none
  integer, intent(in) :: n, nf, nb, maxit
  real(8), intent(in) :: rate, ridge, x(n,nf), y(n)
  real(8), intent(inout) :: w(nf)
  real(8), intent(out) :: xp(32,nf,0:nb-1), brier
  real(8) :: g(nf), gv(8,nf), gnorm, sq
  integer :: b, k, it, nl
  !$omp parallel do private(nl)
  do b = 0, nb - 1
    nl = min(32, n - 32*b)
    do k = 1, nf
      xp(1:nl,k,b) = x(32*b+1:32*b+nl,k)
      xp(nl+1:,k,b) = 0
    end do
  end do
  it = 0
  gnorm = 1
  do while (gnorm > 1d-12 .and. it < maxit)
    g = 0
    sq = 0
    !$omp parallel private(gv, k) reduction(+:g, sq)
    gv = 0
    !$omp do schedule(static)
    do b = 0, nb - 1
      call strip(nf, min(32, n - 32*b), xp(1,1,b), y(32*b+1), w, gv, sq)
    end do
    !$omp end do nowait
    g = sum(gv, dim=1)
    !$omp end parallel
    brier = sq
    g = g/n + ridge*w
    w = w - rate*g
    gnorm = sqrt(sum(g**2))
    it = it + 1
  end do
end subroutine iterate

subroutine strip(nf, nl, x, y, w, gv, sq)
  implicit none
  integer, intent(in) :: nf, nl
  real(8), intent(in) :: x(32,nf), y(nl), w(nf)
  real(8), intent(inout) :: gv(8,nf), sq
  real(8) :: z(32), err(32), s
  integer :: i, k
  z = 0
  do k = 1, nf
    !$omp simd
    do i = 1, 8
      z(i) = z(i) + w(k)*x(i,k)
      z(i+8) = z(i+8) + w(k)*x(i+8,k)
      z(i+16) = z(i+16) + w(k)*x(i+16,k)
      z(i+24) = z(i+24) + w(k)*x(i+24,k)
    end do
  end do
  err = 0
  s = 0
  !$omp simd reduction(+:s)
  do i = 1, nl
    err(i) = 1/(1 + exp(-z(i))) - y(i)
    s = s + err(i)**2
  end do
  sq = sq + s
  do k = 1, nf
    !$omp simd
    do i = 1, 8
      gv(i,k) = gv(i,k) + err(i)*x(i,k) + err(i+8)*x(i+8,k) + err(i+16)*x(i+16,k) + err(i+24)*x(i+24,k)
    end do
  end do
end subroutine strip
