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
  ! 64 traces are transposed and filtered side by side.
  real, allocatable :: x(:,:), y(:,:)
  double precision :: p(64)
  integer :: it, i0, m, nm, ib, is, l
  !$omp parallel private(x, y, p, nm)
  allocate (x(64,nt), y(64,nt))
  !$omp do
  do m = 1, ntrace, 64
    nm = min(64, ntrace - m + 1)
    if (nm < 64) x = 0
    do i0 = 1, nt, 64
      do l = 1, nm
        do it = i0, min(i0 + 63, nt)
          x(l,it) = eeg(it,m+l-1)
        end do
      end do
    end do
    do ib = 1, nband
      y(:,:) = x
      do is = 1, nsec
        call section(nt, y, 1, nt, 1, g(is,ib), a1(is,ib), a2(is,ib))
        call section(nt, y, nt, 1, -1, g(is,ib), a1(is,ib), a2(is,ib))
      end do
      p = 0
      do it = 1, nt
        !$omp simd
        do l = 1, 64
          p(l) = p(l) + dble(y(l,it))**2
        end do
      end do
      power(ib,m:m+nm-1) = p(1:nm)/nt
    end do
  end do
  !$omp end parallel
end subroutine bandpower

subroutine section(nt, y, first, last, step, g, a1, a2)
  implicit none
  integer, intent(in) :: nt, first, last, step
  real, intent(in) :: g, a1, a2
  real, intent(inout) :: y(64,nt)
  real :: w0, w1(64), w2(64)
  integer :: it, l
  w1 = 0
  w2 = 0
  do it = first, last, step
    !$omp simd private(w0)
    do l = 1, 64
      w0 = y(l,it) + a1*w1(l) + a2*w2(l)
      y(l,it) = g*(w0 - w2(l))
      w2(l) = w1(l)
      w1(l) = w0
    end do
  end do
end subroutine section
