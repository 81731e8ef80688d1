! Structure functions of orders two, three and four, over all separations up to a
! limit, of velocity records from hot-wire probes in turbulent flow.
program structfn
  implicit none
  integer, parameter :: nsample = 41000, nprobe = 7, maxlag = 2300
  real(8), allocatable :: u(:,:), s2(:), s3(:), s4(:)
  real(8) :: flatness, skewness
  integer :: p, lag
  allocate (u(nsample,nprobe), s2(maxlag), s3(maxlag), s4(maxlag))
  do p = 1, nprobe
    call record(u(:,p), p)
  end do
  s2 = 0
  s3 = 0
  s4 = 0
  do p = 1, nprobe
    call accumulate(u(:,p), s2, s3, s4)
  end do
  flatness = 0
  skewness = 0
  do lag = 1, maxlag
    flatness = flatness + nprobe*s4(lag)/s2(lag)**2
    skewness = skewness + abs(s3(lag))/s2(lag)**1.5d0
  end do
  print '(ES20.12)', sum(s2), flatness/maxlag, skewness/maxlag
contains
  ! Correlated noise with a skewed forcing, from a linear congruential generator.
  subroutine record(v, seed)
    real(8), intent(out) :: v(:)
    integer, intent(in) :: seed
    integer(8) :: state
    integer :: t
    state = 7919*seed
    v(1) = 10
    do t = 2, size(v)
      state = mod(16807*state, 2147483647_8)
      v(t) = 10 + 0.995d0*(v(t-1) - 10) + 0.3d0*((state/2147483647d0)**3 - 0.25d0)
    end do
  end subroutine record

  subroutine accumulate(v, s2, s3, s4)
    ! 32 separations side by side, with their sums in registers.
    real(8), intent(in), contiguous :: v(:)
    real(8), intent(inout) :: s2(:), s3(:), s4(:)
    real(8) :: du, d2, m2(32), m3(32), m4(32)
    integer :: l0, l, t, n, lag
    n = size(v)
    !$omp parallel do schedule(dynamic) private(du, d2, m2, m3, m4, lag)
    do l0 = 0, size(s2) - 1, 32
      call strip(n - l0 - 32, v, v(l0+1:), m2, m3, m4)
      do l = 1, min(32, size(s2) - l0)
        lag = l0 + l
        do t = max(1, n - l0 - 31), n - lag
          du = v(t+lag) - v(t)
          d2 = du*du
          m2(l) = m2(l) + d2
          m3(l) = m3(l) + d2*du
          m4(l) = m4(l) + d2*d2
        end do
        s2(lag) = s2(lag) + m2(l)/(n - lag)
        s3(lag) = s3(lag) + m3(l)/(n - lag)
        s4(lag) = s4(lag) + m4(l)/(n - lag)
      end do
    end do
  end subroutine accumulate

  subroutine strip(n, a, b, r2, r3, r4)
    integer, intent(in) :: n
    real(8), intent(in) :: a(*), b(*)
    real(8), intent(out) :: r2(32), r3(32), r4(32)
    real(8) :: du, d2, m2(32), m3(32), m4(32)
    integer :: t, l
    m2 = 0
    m3 = 0
    m4 = 0
    do t = 1, n
      !$omp simd simdlen(8) private(du, d2)
      do l = 1, 8
        du = b(t+l) - a(t)
        d2 = du*du
        m2(l) = m2(l) + d2
        m3(l) = m3(l) + d2*du
        m4(l) = m4(l) + d2*d2
        du = b(t+l+8) - a(t)
        d2 = du*du
        m2(l+8) = m2(l+8) + d2
        m3(l+8) = m3(l+8) + d2*du
        m4(l+8) = m4(l+8) + d2*d2
        du = b(t+l+16) - a(t)
        d2 = du*du
        m2(l+16) = m2(l+16) + d2
        m3(l+16) = m3(l+16) + d2*du
        m4(l+16) = m4(l+16) + d2*d2
        du = b(t+l+24) - a(t)
        d2 = du*du
        m2(l+24) = m2(l+24) + d2
        m3(l+24) = m3(l+24) + d2*du
        m4(l+24) = m4(l+24) + d2*d2
      end do
    end do
    r2 = m2
    r3 = m3
    r4 = m4
  end subroutine strip
end program structfn
