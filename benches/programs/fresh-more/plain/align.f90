! Best local alignment of two DNA sequences with affine gap costs (Smith-Waterman-Gotoh).
program align
  implicit none
  integer, parameter :: n = 14000, m = 12000
  integer, parameter :: match = 5, mismatch = -4, gopen = 8, gext = 2
  integer :: a(n), b(m), hold(0:n), hnew(0:n), e(n)
  integer :: i, j, f, s, best, seed

  seed = 4711
  do i = 1, n
    a(i) = base()
  end do
  do j = 1, m
    b(j) = base()
    if (mod(j, 7) > 2) b(j) = a(j + j/50)
  end do

  hold = 0
  hnew = 0
  e = 0
  best = 0
  do j = 1, m
    f = 0
    do i = 1, n
      s = merge(match, mismatch, a(i) == b(j))
      e(i) = max(e(i) - gext, hold(i) - gopen)
      f = max(f - gext, hnew(i-1) - gopen)
      hnew(i) = max(0, hold(i-1) + s, e(i), f)
      best = max(best, hnew(i))
    end do
    hold = hnew
  end do

  print '(3es20.11)', dble(best), sum(dble(hold)), sum(dble(e))
contains
  integer function base()
    seed = mod(seed*1366 + 150889, 714025)
    base = 4*seed/714025
  end function base
end program align
