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
    !$omp simd reduction(+:s)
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
  real(8), allocatable :: w(:)
  integer :: mp, np
  ! Work on a zero-padded copy whose columns start on cache lines.
  mp = (m + 7)/8*8
  np = (n + 3)/4*4
  allocate (w(0:mp*np+7))
  call panels(m, n, mp, np, a, w(modulo(-loc(w)/8, 8_8)), r)
end subroutine mgs

subroutine panels(m, n, mp, np, a, q, r)
  implicit none
  integer, intent(in) :: m, n, mp, np
  real(8), intent(inout) :: a(m,n)
  real(8), intent(out) :: q(mp,np), r(n,n)
  integer, parameter :: nb = 32
  real(8) :: s
  integer :: i, j, k, kk, jj, l
  !$omp parallel private(s, i, j, k, l)
  !$omp do
  do j = 1, np
    q(:,j) = 0
    if (j <= n) q(1:m,j) = a(:,j)
    if (j <= n) r(:,j) = 0
  end do
  ! Each panel waits for the earlier ones in turn, and is then orthogonalised within itself.
  !$omp do ordered(2) schedule(static,1)
  do jj = 0, (n - 1)/nb
    do kk = 0, (n - 1)/nb
      !$omp ordered depend(sink:jj-1,kk)
      if (kk < jj) then
        do j = jj*nb + 1, min(jj*nb + nb, n), 2
          call project(mp, n, kk*nb + 1, kk*nb + nb, j, q, q(1,j), r)
        end do
      else if (kk == jj) then
        do j = jj*nb + 1, min(jj*nb + nb, n), 2
          if (j > jj*nb + 1) call project(mp, n, jj*nb + 1, j - 1, j, q, q(1,j), r)
          do k = j, min(j + 1, n)
            do l = k, min(j + 1, n)
              s = 0
              !$omp simd reduction(+:s)
              do i = 1, mp
                s = s + q(i,k)*q(i,l)
              end do
              if (l == k) then
                s = sqrt(s)
                q(:,k) = q(:,k)/s
              else
                q(:,l) = q(:,l) - s*q(:,k)
              end if
              r(k,l) = s
            end do
            a(:,k) = q(1:m,k)
          end do
        end do
      end if
      !$omp ordered depend(source)
    end do
  end do
  !$omp end parallel
end subroutine panels

! Removes columns k1..k2 of q from two columns; each update is fused with the next inner product.
subroutine project(m, n, k1, k2, j, q, c, r)
  implicit none
  integer, intent(in) :: m, n, k1, k2, j
  real(8), intent(in) :: q(m,*)
  real(8), intent(inout) :: c(m,0:1), r(n,n)
  real(8) :: s(8,0:1), t(0:1), u, qp, qn
  integer :: i, k, l, kp, kn
  t = 0
  do k = k1 - 1, k2
    kp = max(k, k1)
    kn = min(k + 1, k2)
    s = 0
    do i = 0, m - 8, 8
      !$omp simd private(u, qp, qn)
      do l = 1, 8
        qp = q(i+l,kp)
        qn = q(i+l,kn)
        u = c(i+l,0) - t(0)*qp
        c(i+l,0) = u
        s(l,0) = s(l,0) + u*qn
        u = c(i+l,1) - t(1)*qp
        c(i+l,1) = u
        s(l,1) = s(l,1) + u*qn
      end do
    end do
    if (k == k2) exit
    t(0) = ((s(1,0) + s(5,0)) + (s(2,0) + s(6,0))) + ((s(3,0) + s(7,0)) + (s(4,0) + s(8,0)))
    t(1) = ((s(1,1) + s(5,1)) + (s(2,1) + s(6,1))) + ((s(3,1) + s(7,1)) + (s(4,1) + s(8,1)))
    do l = 0, min(1, n - j)
      r(kn,j+l) = t(l)
    end do
  end do
end subroutine project
