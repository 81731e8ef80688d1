! Cross Gramian of a linear control system: the Sylvester equation A X + X B = C with
! A and B already upper triangular, solved by substitution as in Bartels and Stewart.
program gramian
  implicit none
  integer, parameter :: m = 870, n = 790
  double precision, allocatable :: a(:,:), b(:,:), x(:,:)
  double precision :: chk, trace
  integer :: i, j
  allocate (a(m,m), b(n,n), x(m,n))
  call triangle(m, a, 3)
  call triangle(n, b, 5)
  do j = 1, n
    do i = 1, m
      x(i,j) = -(1 + mod(7*i + 13*j + i*j, 43)/43d0)
    end do
  end do
  call trsylv(m, n, a, b, x)
  chk = 0
  trace = 0
  do j = 1, n
    do i = 1, m
      chk = chk + x(i,j)**2*(1 + mod(3*i + 5*j, 19))
    end do
    if (j <= m) trace = trace + x(j,j)
  end do
  print '(ES20.12)', chk, trace
end program gramian

! A stable upper triangular matrix.
subroutine triangle(n, t, seed)
  implicit none
  integer :: n, seed, i, j
  double precision :: t(n,n)
  do j = 1, n
    do i = 1, j - 1
      t(i,j) = (mod(seed*i + 11*j + i*j, 23) - 9)/(40d0 + 4*(j - i))
    end do
    t(j,j) = -2 - 0.25d0*mod(seed*j, 13)
    do i = j + 1, n
      t(i,j) = 0
    end do
  end do
end subroutine triangle

! The solution overwrites c.
subroutine trsylv(m, n, a, b, c)
  implicit none
  integer, parameter :: mb = 64, nb = 48
  integer :: m, n, it, jt, i0, i1, j0, j1, k, nti, ntj
  double precision :: a(m,m), b(n,n), c(m,n)
  nti = (m + mb - 1)/mb
  ntj = (n + nb - 1)/nb
  !$omp parallel do ordered(2) schedule(static,1) private(i0, i1, j0, j1, k)
  do jt = 1, ntj
    do it = 1, nti
      i0 = (nti - it)*mb + 1
      i1 = min(i0 + mb - 1, m)
      j0 = (jt - 1)*nb + 1
      j1 = min(jt*nb, n)
      !$omp ordered depend(sink:jt-1,it)
      do k = 1, j0 - 1, 96
        call update(i1 - i0 + 1, j1 - j0 + 1, min(96, j0 - k), c(i0,k), m, b(k,j0), 1, n, c(i0,j0), m)
      end do
      call small(i1 - i0 + 1, j1 - j0 + 1, a(i0,i0), m, b(j0,j0), n, c(i0,j0))
      !$omp ordered depend(source)
      call update(i0 - 1, j1 - j0 + 1, i1 - i0 + 1, a(1,i0), m, c(i0,j0), 1, m, c(1,j0), m)
    end do
  end do
end subroutine trsylv

! One tile, in a local copy, by strips of eight rows.
subroutine small(mi, nj, a, m, b, n, c)
  implicit none
  integer :: mi, nj, m, n, i0, i, j, k, l
  double precision :: a(m,*), b(n,*), c(m,*), t(64,48), u(64,64), s(8), r(8), dg(64)
  t = 0
  u = 0
  dg = a(1,1)
  t(1:mi,1:nj) = c(1:mi,1:nj)
  do k = 1, mi
    u(1:k-1,k) = a(1:k-1,k)
    dg(k) = a(k,k)
  end do
  do i0 = (mi - 1)/8*8, 0, -8
    do j = 1, nj
      s = t(i0+1:i0+8,j)
      do k = i0 + 9, mi
        !$omp simd simdlen(8)
        do l = 1, 8
          s(l) = s(l) - u(i0+l,k)*t(k,j)
        end do
      end do
      t(i0+1:i0+8,j) = s
    end do
    do j = 1, nj
      r = 1/(dg(i0+1:i0+8) + b(j,j))
      s = t(i0+1:i0+8,j)
      !GCC$ unroll 8
      do i = 8, 1, -1
        s(i) = s(i)*r(i)
        !GCC$ unroll 8
        do l = 1, i - 1
          s(l) = s(l) - u(i0+l,i0+i)*s(i)
        end do
      end do
      t(i0+1:i0+8,j) = s
      do k = j + 1, nj
        !$omp simd simdlen(8)
        do l = 1, 8
          t(i0+l,k) = t(i0+l,k) - s(l)*b(j,k)
        end do
      end do
    end do
  end do
  c(1:mi,1:nj) = t(1:mi,1:nj)
end subroutine small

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
