! Best local alignment of two DNA sequences with affine gap costs (Smith-Waterman-Gotoh).
program align
  implicit none
  integer, parameter :: n = 14000, m = 12000
  integer, parameter :: match = 5, mismatch = -4, gopen = 8, gext = 2
  integer :: a(n), b(m), hold(0:n), e(n)
  integer, parameter :: nb = 1000              ! divides n and m
  integer :: ht(m), ft(m), corner(0:n/nb), top(0:n/nb), dep(0:m/nb)
  integer :: i, j, best, seed

  seed = 4711
  do i = 1, n
    a(i) = base()
  end do
  do j = 1, m
    b(j) = base()
    if (mod(j, 7) > 2) b(j) = a(j + j/50)
  end do

  hold = 0
  e = 0; ht = 0; ft = 0; corner = 0; top = 0
  !$omp parallel
  !$omp single
  do j = 0, m/nb - 1
    do i = 0, n/nb - 1
      !$omp task firstprivate(i,j) depend(inout: top(i), dep(j))
      call tile(a(i*nb+1), b(j*nb+1), hold(i*nb+1), e(i*nb+1), ht(j*nb+1), ft(j*nb+1), corner(i), top(i))
      !$omp end task
    end do
  end do
  !$omp end single
  !$omp end parallel
  best = maxval(top)

  print '(3es20.11)', dble(best), sum(dble(hold)), sum(dble(e))
contains
  subroutine tile(a, b, hl, e, ht, ft, corner, top)
    integer :: a(nb), b(nb), hl(nb), e(nb), ht(nb), ft(nb), corner, top
    integer :: h(0:nb+7,0:2), f(0:nb+7,0:1), br(nb), mx(nb)
    integer :: d, i, c0, c1, c2, f0, f1, ee, ff, hh
    br = b(nb:1:-1)
    mx = 0
    h(0,0) = corner
    corner = ht(nb)
    do d = 2, 2*nb
      c0 = mod(d, 3); c1 = mod(d-1, 3); c2 = mod(d-2, 3)
      f0 = iand(d, 1); f1 = 1 - f0
      if (d <= nb+1) then
        h(0,c1) = ht(d-1); f(0,f1) = ft(d-1); h(d-1,c1) = hl(d-1)
      end if
      !$omp simd private(ee,ff,hh)
      do i = max(1, d-nb), min(nb, d-1)
        ee = max(e(i) - gext, h(i,c1) - gopen)
        ff = max(f(i-1,f1) - gext, h(i-1,c1) - gopen)
        hh = max(0, h(i-1,c2) + merge(match, mismatch, a(i) == br(nb+1-d+i)), ee, ff)
        e(i) = ee; f(i,f0) = ff; h(i,c0) = hh
        mx(i) = max(mx(i), hh)
      end do
      if (d > nb) then
        hl(d-nb) = h(d-nb,c0); ht(d-nb) = h(nb,c0); ft(d-nb) = f(nb,f0)
      end if
    end do
    top = max(top, maxval(mx))
  end subroutine tile

  integer function base()
    seed = mod(seed*1366 + 150889, 714025)
    base = 4*seed/714025
  end function base
end program align
