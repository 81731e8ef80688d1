! Simple kriging of scattered samples onto a map: the covariance matrix is factored as U' D U,
! and one triangular solve for each map point gives its estimate and its variance.
! Tuned: sixteen columns or map points are solved together, four rows at a time, in parallel.
module geostat
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: sill = 2.5_dp, nugget = 0.3_dp, corlen = 0.12_dp
contains
  pure real(dp) function cov(dx, dy)
    real(dp), intent(in) :: dx, dy
    cov = sill/(1 + (dx*dx + dy*dy)/corlen**2)
  end function cov

  ! Forward substitution through rows 1 to n for sixteen right-hand sides.
  subroutine forward16(ld, n, u, w)
    integer, intent(in) :: ld, n
    real(dp), intent(in) :: u(ld,*)
    real(dp), intent(inout) :: w(16,*)
    real(dp) :: s0, s1, s2, s3, t0, t1, t2, t3
    integer :: i, k, l, m
    do i = 1, n, 4
      m = 1
      if (i > 1 .and. i + 3 <= n) then
        !$omp simd simdlen(8)
        do l = 1, 8
          s0 = w(l,i); s1 = w(l,i+1); s2 = w(l,i+2); s3 = w(l,i+3)
          t0 = w(l+8,i); t1 = w(l+8,i+1); t2 = w(l+8,i+2); t3 = w(l+8,i+3)
          do k = 1, i - 1
            s0 = s0 - u(k,i)*w(l,k);   t0 = t0 - u(k,i)*w(l+8,k)
            s1 = s1 - u(k,i+1)*w(l,k); t1 = t1 - u(k,i+1)*w(l+8,k)
            s2 = s2 - u(k,i+2)*w(l,k); t2 = t2 - u(k,i+2)*w(l+8,k)
            s3 = s3 - u(k,i+3)*w(l,k); t3 = t3 - u(k,i+3)*w(l+8,k)
          end do
          w(l,i) = s0; w(l,i+1) = s1; w(l,i+2) = s2; w(l,i+3) = s3
          w(l+8,i) = t0; w(l+8,i+1) = t1; w(l+8,i+2) = t2; w(l+8,i+3) = t3
        end do
        m = i
      end if
      do k = m, min(i + 3, n) - 1
        do m = max(i, k + 1), min(i + 3, n)
          !$omp simd
          do l = 1, 16
            w(l,m) = w(l,m) - u(k,m)*w(l,k)
          end do
        end do
      end do
    end do
  end subroutine forward16

  subroutine factorize(c, d)
    real(dp), intent(inout), contiguous :: c(:,:)
    real(dp), intent(out), contiguous :: d(:)
    real(dp) :: w(16,size(d))
    integer :: n, jj, je, j0, nl, k
    n = size(d)
    !$omp parallel private(w, je, nl)
    w = 0
    do jj = 1, n, 32
      je = min(jj + 31, n)
      !$omp do
      do j0 = jj, je, 16
        nl = min(16, je - j0 + 1)
        do k = 1, jj - 1
          w(1:nl,k) = c(k,j0:j0+nl-1)
        end do
        call forward16(n, jj - 1, c, w)
        do k = 1, jj - 1
          c(k,j0:j0+nl-1) = w(1:nl,k)
        end do
      end do
      !$omp single
      call finish(n, jj, je, c, d)
      !$omp end single
    end do
    !$omp end parallel
  end subroutine factorize

  subroutine finish(n, jj, je, c, d)
    integer, intent(in) :: n, jj, je
    real(dp), intent(inout) :: c(n,n), d(n)
    real(dp) :: s, g
    integer :: i, j, k
    do j = jj, je
      do i = jj, j - 1
        s = c(i,j)
        !$omp simd reduction(+:s)
        do k = 1, i - 1
          s = s - c(k,i)*c(k,j)
        end do
        c(i,j) = s
      end do
      s = c(j,j)
      !$omp simd private(g) reduction(+:s)
      do i = 1, j - 1
        g = c(i,j)
        c(i,j) = g/d(i)
        s = s - g*c(i,j)
      end do
      d(j) = s
    end do
  end subroutine finish

  subroutine forward(u, b)
    real(dp), intent(in) :: u(:,:)
    real(dp), intent(inout) :: b(:)
    integer :: i
    do i = 2, size(b)
      b(i) = b(i) - dot_product(u(1:i-1,i), b(1:i-1))
    end do
  end subroutine forward
end module geostat

program kriging
  use geostat
  implicit none
  integer, parameter :: ns = 1230, mx = 47, my = 42
  real(dp), parameter :: zmean = 10
  real(dp), allocatable :: xs(:), ys(:), z(:), c(:,:), d(:), w(:,:), est(:,:), var(:,:)
  real(dp) :: px(16), py(16), se(16), sv(16)
  integer :: i, j, ix, iy, m, l

  allocate (xs(ns), ys(ns), z(ns), c(ns,ns), d(ns), w(16,ns), est(mx,my), var(mx,my))
  do i = 1, ns
    xs(i) = mod(i*7549, 10007)/10007.0_dp
    ys(i) = mod(i*5701, 10009)/10009.0_dp
    z(i) = zmean + 2*sin(7*xs(i))*cos(5*ys(i)) + 0.05_dp*mod(i*i, 17)
  end do
  !$omp parallel do schedule(static,16)
  do j = 1, ns
    do i = 1, j
      c(i,j) = cov(xs(i) - xs(j), ys(i) - ys(j))
    end do
    c(j,j) = c(j,j) + nugget
  end do

  call factorize(c, d)
  z = z - zmean
  call forward(c, z)

  !$omp parallel do schedule(dynamic) private(w, px, py, se, sv, ix, iy)
  do m = 0, mx*my - 1, 16
    do l = 1, 16
      px(l) = (mod(m + l - 1, mx) + 0.5_dp)/mx
      py(l) = ((m + l - 1)/mx + 0.5_dp)/my
    end do
    do i = 1, ns
      !$omp simd
      do l = 1, 16
        w(l,i) = cov(xs(i) - px(l), ys(i) - py(l))
      end do
    end do
    call forward16(ns, ns, c, w)
    se = 0
    sv = 0
    do i = 1, ns
      !$omp simd
      do l = 1, 16
        se(l) = se(l) + w(l,i)*z(i)/d(i)
        sv(l) = sv(l) + w(l,i)*w(l,i)/d(i)
      end do
    end do
    do l = 1, min(16, mx*my - m)
      ix = mod(m + l - 1, mx) + 1
      iy = (m + l - 1)/mx + 1
      est(ix,iy) = zmean + se(l)
      var(ix,iy) = sill + nugget - sv(l)
    end do
  end do

  print '(a,es20.12)', 'pivots    ', sum(d)
  print '(a,es20.12)', 'anomaly   ', sum((est - zmean)**2)
  print '(a,es20.12)', 'variance  ', sum(var)
end program kriging
