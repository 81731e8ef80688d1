! Harmonic response of a condensed structure to many load cases: L D L' factorization
! of the dynamic stiffness K - w**2 M, row by row, and substitution for all the loads.
module symmetric
  implicit none
contains
  ! Right-looking by panels; the thread that updates the next panel also factors it.
  ! The upper triangle, unused otherwise, is scratch and finally holds L'.
  subroutine ldl(a, d)
    real(8), intent(inout), contiguous :: a(:,:)
    real(8), intent(out), contiguous :: d(:)
    call factor(size(d), a, d)
  end subroutine ldl

  subroutine factor(n, a, d)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n,n), d(n)
    integer, parameter :: nb = 72
    real(8) :: w(nb,nb)
    integer :: kk, jj, nc, k, i, j
    call panel(n, 1, min(nb, n), a, d)
    !$omp parallel private(w, nc)
    do kk = 1, n - nb, nb
      !$omp do schedule(dynamic)
      do jj = kk + nb, n, nb
        nc = min(nb, n - jj + 1)
        do k = 1, nb
          w(1:nc,k) = a(jj:jj+nc-1,kk+k-1)*d(kk+k-1)
        end do
        call update(n - jj + 1, nc, nb, a(jj,kk), n, w, nb, 1, a(jj,jj), n)
        if (jj == kk + nb) call panel(n, jj, jj + nc - 1, a, d)
      end do
    end do
    !$omp do schedule(dynamic)
    do jj = 1, n, 16
      do i = jj + 1, n
        do j = jj, min(jj + 15, i - 1)
          a(j,i) = a(i,j)
        end do
      end do
    end do
    !$omp end parallel
  end subroutine factor

  subroutine panel(n, kk, ke, a, d)
    integer, intent(in) :: n, kk, ke
    real(8), intent(inout) :: a(n,n), d(n)
    real(8) :: w(6,72), t
    integer :: j0, j1, i, j, k
    do j0 = kk, ke, 6
      j1 = min(j0 + 5, ke)
      do k = kk, j0 - 1
        w(1:j1-j0+1,k-kk+1) = a(j0:j1,k)*d(k)
      end do
      if (j0 > kk) call update(n - j0 + 1, j1 - j0 + 1, j0 - kk, a(j0,kk), n, w, 6, 1, a(j0,j0), n)
      do j = j0, j1
        do k = j0, j - 1
          t = a(j,k)*d(k)
          !$omp simd
          do i = j, n
            a(i,j) = a(i,j) - a(i,k)*t
          end do
        end do
        d(j) = a(j,j)
        a(j+1:n,j) = a(j+1:n,j)*(1/d(j))
      end do
    end do
  end subroutine panel

  subroutine substitute(a, d, x)
    real(8), intent(in), contiguous :: a(:,:), d(:)
    real(8), intent(inout), contiguous :: x(:,:)
    integer :: m, mb, nm
    nm = size(x, 2)
    mb = 6*((nm - 1)/(12*((nm + 239)/240)) + 1)
    !$omp parallel do schedule(static,1)
    do m = 1, nm, mb
      call loads(size(d), min(mb, nm - m + 1), a, d, x(:,m:))
    end do
  end subroutine substitute

  subroutine loads(n, nc, a, d, x)
    integer, intent(in) :: n, nc
    real(8), intent(in) :: a(n,n), d(n)
    real(8), intent(inout) :: x(n,nc)
    integer, parameter :: nb = 64
    integer :: kk, ke, m
    do kk = 1, n, nb
      ke = min(kk + nb - 1, n)
      call diagonal(.true., ke - kk + 1, nc, a(kk,kk), x(kk,1), n)
      if (ke < n) call update(n - ke, nc, nb, a(ke+1,kk), n, x(kk,1), 1, n, x(ke+1,1), n)
    end do
    do m = 1, nc
      x(:,m) = x(:,m)/d
    end do
    do kk = (n - 1)/nb*nb + 1, 1, -nb
      ke = min(kk + nb - 1, n)
      call diagonal(.false., ke - kk + 1, nc, a(kk,kk), x(kk,1), n)
      call update(kk - 1, nc, ke - kk + 1, a(1,kk), n, x(kk,1), 1, n, x, n)
    end do
  end subroutine loads

  ! Substitution in a diagonal block, 32 loads side by side.
  subroutine diagonal(lower, m, nc, a, x, ld)
    logical, intent(in) :: lower
    integer, intent(in) :: m, nc, ld
    real(8), intent(in) :: a(ld,*)
    real(8), intent(inout) :: x(ld,*)
    real(8) :: t(32,64), s(32)
    integer :: j, nj, ii, i, k, l
    do j = 1, nc, 32
      nj = min(32, nc - j + 1)
      if (nj < 32) t = 0
      t(1:nj,1:m) = transpose(x(1:m,j:j+nj-1))
      do ii = 1, m
        i = merge(ii, m + 1 - ii, lower)
        s = t(:,i)
        do k = merge(1, i + 1, lower), merge(i - 1, m, lower)
          !$omp simd
          do l = 1, 32
            s(l) = s(l) - a(k,i)*t(l,k)
          end do
        end do
        t(:,i) = s
      end do
      x(1:m,j:j+nj-1) = transpose(t(1:nj,1:m))
    end do
  end subroutine diagonal
end module symmetric

program dynstiff
  use symmetric
  implicit none
  integer, parameter :: ndof = 1130, nload = 420
  real(8), parameter :: omega = 1.3d0
  real(8), allocatable :: z(:,:), d(:), x(:,:)
  real(8) :: mass, chk
  integer :: i, j
  allocate (z(ndof,ndof), d(ndof), x(ndof,nload))
  do j = 1, ndof
    do i = 1, ndof
      z(i,j) = -(1 + 0.1d0*mod(i*j, 7))/(3 + abs(i - j))
    end do
    mass = merge(30d0, 1 + 0.2d0*mod(j, 5), mod(j, 17) == 0)
    z(j,j) = 22 - omega**2*mass
  end do
  do j = 1, nload
    do i = 1, ndof
      x(i,j) = mod(11*i + 3*j + i*j, 37) - 12
    end do
  end do
  call ldl(z, d)
  call substitute(z, d, x)
  chk = 0
  do j = 1, nload
    do i = 1, ndof
      chk = chk + x(i,j)**2*(1 + mod(i + 7*j, 13))
    end do
  end do
  print '(ES20.12)', chk, sum(log(abs(d))), real(count(d < 0), 8)
end program dynstiff

! c = c - a*b in register tiles of 32 by 6; b(k,j) is stored at b(1 + (k-1)*ks + (j-1)*js).
subroutine update(m, nc, nk, a, lda, b, ks, js, c, ldc)
  implicit none
  integer, intent(in) :: m, nc, nk, lda, ks, js, ldc
  real(8), intent(in) :: a(lda,*), b(*)
  real(8), intent(inout) :: c(ldc,*)
  real(8) :: p(32,96), q(6,96,20), s(32,6)
  integer :: i, j, k, l, ni, nj
  if (m < 1) return
  do j = 1, nc, 6
    do k = 1, nk
      do l = 1, 6
        q(l,k,j/6+1) = b(1+(k-1)*ks+(min(j+l-1,nc)-1)*js)
      end do
    end do
  end do
  do i = 1, m, 32
    ni = min(32, m - i + 1)
    if (ni == 32) then
      p(:,1:nk) = a(i:i+31,1:nk)
    else
      p(:,1:nk) = 0
      p(1:ni,1:nk) = a(i:m,1:nk)
    end if
    do j = 1, nc, 6
      nj = min(6, nc - j + 1)
      if (ni == 32 .and. nj == 6) then
        call tile(nk, p, q(1,1,j/6+1), c(i,j), ldc)
      else
        s = 0
        call tile(nk, p, q(1,1,j/6+1), s, 32)
        c(i:i+ni-1,j:j+nj-1) = c(i:i+ni-1,j:j+nj-1) + s(1:ni,1:nj)
      end if
    end do
  end do
end subroutine update

subroutine tile(nk, p, q, c, ldc)
  implicit none
  integer, intent(in) :: nk, ldc
  real(8), intent(in) :: p(32,*), q(6,*)
  real(8), intent(inout) :: c(ldc,*)
  real(8) :: s(32,6)
  integer :: j, k, l
  s = 0
  do k = 1, nk
    !$omp simd simdlen(8)
    do l = 1, 8
      s(l,1) = s(l,1) + p(l,k)*q(1,k)
      s(l+8,1) = s(l+8,1) + p(l+8,k)*q(1,k)
      s(l+16,1) = s(l+16,1) + p(l+16,k)*q(1,k)
      s(l+24,1) = s(l+24,1) + p(l+24,k)*q(1,k)
      s(l,2) = s(l,2) + p(l,k)*q(2,k)
      s(l+8,2) = s(l+8,2) + p(l+8,k)*q(2,k)
      s(l+16,2) = s(l+16,2) + p(l+16,k)*q(2,k)
      s(l+24,2) = s(l+24,2) + p(l+24,k)*q(2,k)
      s(l,3) = s(l,3) + p(l,k)*q(3,k)
      s(l+8,3) = s(l+8,3) + p(l+8,k)*q(3,k)
      s(l+16,3) = s(l+16,3) + p(l+16,k)*q(3,k)
      s(l+24,3) = s(l+24,3) + p(l+24,k)*q(3,k)
      s(l,4) = s(l,4) + p(l,k)*q(4,k)
      s(l+8,4) = s(l+8,4) + p(l+8,k)*q(4,k)
      s(l+16,4) = s(l+16,4) + p(l+16,k)*q(4,k)
      s(l+24,4) = s(l+24,4) + p(l+24,k)*q(4,k)
      s(l,5) = s(l,5) + p(l,k)*q(5,k)
      s(l+8,5) = s(l+8,5) + p(l+8,k)*q(5,k)
      s(l+16,5) = s(l+16,5) + p(l+16,k)*q(5,k)
      s(l+24,5) = s(l+24,5) + p(l+24,k)*q(5,k)
      s(l,6) = s(l,6) + p(l,k)*q(6,k)
      s(l+8,6) = s(l+8,6) + p(l+8,k)*q(6,k)
      s(l+16,6) = s(l+16,6) + p(l+16,k)*q(6,k)
      s(l+24,6) = s(l+24,6) + p(l+24,k)*q(6,k)
    end do
  end do
  do j = 1, 6
    !$omp simd
    do l = 1, 32
      c(l,j) = c(l,j) - s(l,j)
    end do
  end do
end subroutine tile
