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

  ! The time offset that makes the sine and cosine terms orthogonal.
  real(8) function offset(n, t, w)
    integer, intent(in) :: n
    real(8), intent(in) :: t(n), w
    real(8) :: s2, c2
    integer :: i
    s2 = 0
    c2 = 0
    do i = 1, n
      s2 = s2 + sin(2*w*t(i))
      c2 = c2 + cos(2*w*t(i))
    end do
    offset = atan2(s2, c2)/(2*w)
  end function offset

  subroutine periodogram(n, t, y, nf, f, p)
    integer, intent(in) :: n, nf
    real(8), intent(in) :: t(n), y(n), f(nf)
    real(8), intent(out) :: p(nf)
    real(8) :: mean, var, w, tau, c, s, yc, ys, cc, ss
    integer :: i, k
    call moments(n, y, mean, var)
    do k = 1, nf
      w = twopi*f(k)
      tau = offset(n, t, w)
      yc = 0
      ys = 0
      cc = 0
      ss = 0
      do i = 1, n
        c = cos(w*(t(i) - tau))
        s = sin(w*(t(i) - tau))
        yc = yc + (y(i) - mean)*c
        ys = ys + (y(i) - mean)*s
        cc = cc + c*c
        ss = ss + s*s
      end do
      p(k) = (yc**2/cc + ys**2/ss)/(2*var)
    end do
  end subroutine periodogram
end program lomb
