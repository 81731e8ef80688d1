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
    real(8), intent(in) :: v(:)
    real(8), intent(inout) :: s2(:), s3(:), s4(:)
    real(8) :: du, m2, m3, m4
    integer :: lag, t, npair
    do lag = 1, size(s2)
      npair = size(v) - lag
      m2 = 0
      m3 = 0
      m4 = 0
      do t = 1, npair
        du = v(t+lag) - v(t)
        m2 = m2 + du**2
        m3 = m3 + du**3
        m4 = m4 + du**4
      end do
      s2(lag) = s2(lag) + m2/npair
      s3(lag) = s3(lag) + m3/npair
      s4(lag) = s4(lag) + m4/npair
    end do
  end subroutine accumulate
end program structfn
