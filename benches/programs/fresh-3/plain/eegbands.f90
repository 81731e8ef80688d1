! Power of many EEG traces in several frequency bands: each trace goes through a
! cascade of recursive band-pass sections, forwards and backwards. Single precision.
program eegbands
  implicit none
  integer, parameter :: nt = 2900, ntrace = 620, nband = 12, nsec = 4
  real, allocatable :: eeg(:,:)
  real :: g(nsec,nband), a1(nsec,nband), a2(nsec,nband), w, alpha
  double precision :: power(nband,ntrace), chk
  integer :: it, m, ib, is
  allocate (eeg(nt,ntrace))
  do m = 1, ntrace
    do it = 1, nt
      eeg(it,m) = real(mod(it*(it + 3*m) + 17*m, 211) - 105)/8 + real(mod(it + m, 24) - 12)
    end do
  end do
  do ib = 1, nband
    do is = 1, nsec
      w = 0.125*ib + 0.015625*is
      alpha = real(0.2d0*sin(dble(w)))
      g(is,ib) = alpha/(1 + alpha)
      a1(is,ib) = real(2*cos(dble(w)))/(1 + alpha)
      a2(is,ib) = (alpha - 1)/(1 + alpha)
    end do
  end do
  call bandpower(nt, ntrace, nband, nsec, eeg, g, a1, a2, power)
  chk = 0
  do m = 1, ntrace
    do ib = 1, nband
      chk = chk + sqrt(power(ib,m))*(1 + mod(5*m + ib, 11))
    end do
  end do
  print '(ES20.12)', chk, sum(power(1,:)), sum(power(nband,:))
end program eegbands

subroutine bandpower(nt, ntrace, nband, nsec, eeg, g, a1, a2, power)
  implicit none
  integer, intent(in) :: nt, ntrace, nband, nsec
  real, intent(in) :: eeg(nt,ntrace), g(nsec,nband), a1(nsec,nband), a2(nsec,nband)
  double precision, intent(out) :: power(nband,ntrace)
  real :: y(nt)
  integer :: it, m, ib, is
  do m = 1, ntrace
    do ib = 1, nband
      y = eeg(:,m)
      do is = 1, nsec
        call section(nt, y, 1, nt, 1, g(is,ib), a1(is,ib), a2(is,ib))
        call section(nt, y, nt, 1, -1, g(is,ib), a1(is,ib), a2(is,ib))
      end do
      power(ib,m) = 0
      do it = 1, nt
        power(ib,m) = power(ib,m) + dble(y(it))**2/nt
      end do
    end do
  end do
end subroutine bandpower

subroutine section(nt, y, first, last, step, g, a1, a2)
  implicit none
  integer, intent(in) :: nt, first, last, step
  real, intent(in) :: g, a1, a2
  real, intent(inout) :: y(nt)
  real :: w0, w1, w2
  integer :: it
  w1 = 0
  w2 = 0
  do it = first, last, step
    w0 = y(it) + a1*w1 + a2*w2
    y(it) = g*(w0 - w2)
    w2 = w1
    w1 = w0
  end do
end subroutine section
