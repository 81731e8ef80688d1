! Simple kriging of scattered samples onto a map: the covariance matrix is factored as U' D U,
! and one triangular solve for each map point gives its estimate and its variance.
module geostat
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: sill = 2.5_dp, nugget = 0.3_dp, corlen = 0.12_dp
contains
  pure real(dp) function cov(dx, dy)
    real(dp), intent(in) :: dx, dy
    cov = sill/(1 + (dx*dx + dy*dy)/corlen**2)
  end function cov

  subroutine factorize(c, d)
    real(dp), intent(inout) :: c(:,:)
    real(dp), intent(out) :: d(:)
    real(dp) :: s, g
    integer :: i, j, k
    do j = 1, size(d)
      do i = 2, j - 1
        s = c(i,j)
        do k = 1, i - 1
          s = s - c(k,i)*c(k,j)
        end do
        c(i,j) = s
      end do
      s = c(j,j)
      do i = 1, j - 1
        g = c(i,j)
        c(i,j) = g/d(i)
        s = s - g*c(i,j)
      end do
      d(j) = s
    end do
  end subroutine factorize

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
  real(dp), allocatable :: xs(:), ys(:), z(:), c(:,:), d(:), w(:), est(:,:), var(:,:)
  integer :: i, j, ix, iy

  allocate (xs(ns), ys(ns), z(ns), c(ns,ns), d(ns), w(ns), est(mx,my), var(mx,my))
  do i = 1, ns
    xs(i) = mod(i*7549, 10007)/10007.0_dp
    ys(i) = mod(i*5701, 10009)/10009.0_dp
    z(i) = zmean + 2*sin(7*xs(i))*cos(5*ys(i)) + 0.05_dp*mod(i*i, 17)
  end do
  do j = 1, ns
    do i = 1, j
      c(i,j) = cov(xs(i) - xs(j), ys(i) - ys(j))
    end do
    c(j,j) = c(j,j) + nugget
  end do

  call factorize(c, d)
  z = z - zmean
  call forward(c, z)

  do iy = 1, my
    do ix = 1, mx
      do i = 1, ns
        w(i) = cov(xs(i) - (ix - 0.5_dp)/mx, ys(i) - (iy - 0.5_dp)/my)
      end do
      call forward(c, w)
      est(ix,iy) = zmean + sum(w*z/d)
      var(ix,iy) = sill + nugget - sum(w*w/d)
    end do
  end do

  print '(a,es20.12)', 'pivots    ', sum(d)
  print '(a,es20.12)', 'anomaly   ', sum((est - zmean)**2)
  print '(a,es20.12)', 'variance  ', sum(var)
end program kriging
