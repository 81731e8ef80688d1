! Dynamic time warping distances between a reference well log and several other logs.
program timewarp
  implicit none
  integer, parameter :: n = 6000, m = 5600, nlog = 8
  real(8) :: ref(n), other(m), dist, total, worst
  integer :: i, w

  do i = 1, n
    ref(i) = sin(0.011d0*i) + 0.3d0*cos(0.067d0*i)
  end do
  total = 0
  worst = 0
  !$omp parallel do private(i, other) lastprivate(dist) reduction(+:total) reduction(max:worst)
  do w = 1, nlog
    do i = 1, m
      other(i) = sin((0.011d0 + 0.0002d0*w)*i + 0.1d0*w) + 0.25d0*cos(0.071d0*i)
    end do
    dist = dtw(n, ref, m, other, 0.01d0)
    total = total + dist
    worst = max(worst, dist)
  end do
  print '(3es22.13)', total, worst, dist

contains

  real(8) function dtw(na, a, nb, b, pen)
    integer, intent(in) :: na, nb
    real(8), intent(in) :: a(na), b(nb), pen
    integer, parameter :: ns = 512
    real(8) :: edge(0:nb), br(nb), d(-7:ns,0:2)
    integer :: i0, h, k, lo, hi, p0, p1, p2
    br = b(nb:1:-1)
    edge = 1d30
    edge(0) = 0
    do i0 = 0, na - 1, ns
      h = min(ns, na - i0)
      d = 1d30
      d(0,0) = edge(0)
      d(0,1) = edge(1)
      edge(0) = 1d30
      do k = 2, h + nb
        p0 = mod(k, 3); p1 = mod(k-1, 3); p2 = mod(k-2, 3)
        lo = max(1, k - nb); hi = min(h, k - 1)
        call diag(hi - lo + 1, a(i0+lo), br(nb+1-k+lo), d(lo-1,p2), d(lo-1,p1), d(lo,p0), pen)
        if (k <= nb) d(0,p0) = edge(k)
        if (k > h) edge(k-h) = d(h,p0)
      end do
    end do
    dtw = edge(nb)
  end function dtw

  subroutine diag(n, a, b, d2, d1, d0, pen)
    integer, value :: n
    real(8), value :: pen
    real(8) :: a(*), b(*), d2(0:*), d1(0:*), d0(*)
    integer :: i
    !$omp simd
    do i = 1, n
      d0(i) = abs(a(i) - b(i)) + min(d2(i-1), d1(i) + pen, d1(i-1) + pen)
    end do
  end subroutine diag

end program timewarp
