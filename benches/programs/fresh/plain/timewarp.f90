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
    real(8), allocatable :: prev(:), cur(:)
    integer :: i, j
    allocate(prev(0:na), cur(0:na))
    prev = 1d30
    prev(0) = 0
    do j = 1, nb
      cur(0) = 1d30
      do i = 1, na
        cur(i) = abs(a(i) - b(j)) + min(prev(i-1), prev(i) + pen, cur(i-1) + pen)
      end do
      prev = cur
    end do
    dtw = prev(na)
  end function dtw

end program timewarp
