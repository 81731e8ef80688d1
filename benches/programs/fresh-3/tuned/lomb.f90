! Lomb-Scargle periodogram of the unevenly sampled light curve of a variable star.
program lomb
  implicit none
  integer, parameter :: nobs = 2300, nfreq = 6100
  real(8), parameter :: twopi = 6.283185307179586d0
  real(8) :: t(nobs), mag(nobs), freq(nfreq), power(nfreq), chk
  integer :: i, k
  do i = 1, nobs
    t(i) = 0.31d0*i + 0.14d0*sin(1.7d0*i) + 9*(i/200)
    mag(i) = 12 + 0.4d0*sin(twopi*0.237d0*t(i)) + 0.15d0*cos(twopi*0.611d0*t(i)) &
           + 0.004d0*mod(i*i, 97)
  end do
  do k = 1, nfreq
    freq(k) = 0.002d0*exp(6.5d0*k/nfreq)
  end do
  call periodogram(nobs, t, mag, nfreq, freq, power)
  chk = 0
  do k = 1, nfreq
    chk = chk + sqrt(power(k))*(1 + mod(k, 13))
  end do
  print '(ES20.12)', chk, maxval(power), freq(maxloc(power, 1))
contains
  subroutine moments(n, y, mean, var)
    integer, intent(in) :: n
    real(8), intent(in) :: y(n)
    real(8), intent(out) :: mean, var
    mean = sum(y)/n
    var = sum((y - mean)**2)/(n - 1)
  end subroutine moments

  ! Sines and cosines have loops of their own, so that each is vectorized.
  subroutine phases(n, t, w, tau, s, c)
    integer, intent(in) :: n
    real(8), intent(in) :: t(n), w, tau
    real(8), intent(out) :: s(n), c(n)
    integer :: i
    !$omp simd
    do i = 1, n
      s(i) = sin(w*(t(i) - tau))
    end do
    !$omp simd
    do i = 1, n
      c(i) = cos(w*(t(i) - tau))
    end do
  end subroutine phases

  subroutine periodogram(n, t, y, nf, f, p)
    integer, intent(in) :: n, nf
    real(8), intent(in) :: t(n), y(n), f(nf)
    real(8), intent(out) :: p(nf)
    real(8) :: mean, var, w, tau, c(n), s(n), yc, ys, cc, ss
    integer :: i, k
    call moments(n, y, mean, var)
    !$omp parallel do private(w, tau, c, s, yc, ys, cc, ss) firstprivate(mean)
    do k = 1, nf
      w = twopi*f(k)
      call phases(n, t, 2*w, 0d0, s, c)
      ss = 0
      cc = 0
      !$omp simd simdlen(8) reduction(+:ss, cc)
      do i = 1, n
        ss = ss + s(i)
        cc = cc + c(i)
      end do
      tau = atan2(ss, cc)/(2*w)
      call phases(n, t, w, tau, s, c)
      yc = 0
      ys = 0
      cc = 0
      ss = 0
      !$omp simd simdlen(8) reduction(+:yc, ys, cc, ss)
      do i = 1, n
        yc = yc + (y(i) - mean)*c(i)
        ys = ys + (y(i) - mean)*s(i)
        cc = cc + c(i)*c(i)
        ss = ss + s(i)*s(i)
      end do
      p(k) = (yc**2/cc + ys**2/ss)/(2*var)
    end do
  end subroutine periodogram
end program lomb
