! Dynamic time warping: a template waveform is aligned with one recording after another
! and moved toward each along the cheapest warping path.
module dtw
  implicit none
  real(8), parameter :: far = 1.0d30, penalty = 1.0d0/64
contains

  subroutine fill_table(n, m, s, t, d)
    integer, intent(in) :: n, m
    real(8), intent(in) :: s(n), t(m)
    real(8), intent(out) :: d(0:n,0:m)
    integer :: i, j
    d(:,0) = far
    d(0,:) = far
    d(0,0) = 0
    do j = 1, m
      do i = 1, n
        d(i,j) = abs(s(i) - t(j)) + min(d(i-1,j-1), d(i,j-1) + penalty, d(i-1,j) + penalty)
      end do
    end do
  end subroutine fill_table

  ! Walks back along the best path and pulls the template toward the samples matched to it.
  subroutine pull_template(n, m, s, t, d, rate)
    integer, intent(in) :: n, m
    real(8), intent(in) :: s(n), d(0:n,0:m), rate
    real(8), intent(inout) :: t(m)
    integer :: i, j
    i = n
    j = m
    do while (i > 0 .and. j > 0)
      t(j) = t(j) + digitize(rate*(s(i) - t(j)))
      if (d(i-1,j-1) <= min(d(i,j-1), d(i-1,j)) + penalty) then
        i = i - 1
        j = j - 1
      else if (d(i,j-1) < d(i-1,j)) then
        j = j - 1
      else
        i = i - 1
      end if
    end do
  end subroutine pull_template

  ! Rounds to the resolution of the recorder.
  real(8) function digitize(x)
    real(8), intent(in) :: x
    digitize = nint(4096*x)/4096.0d0
  end function digitize

  real(8) function wave(x)
    real(8), intent(in) :: x
    wave = sin(41*x) + 0.4d0*sin(173*x*x)
  end function wave

end module dtw

program warp
  use dtw
  implicit none
  integer, parameter :: n = 2630, m = 2410, nrec = 80
  real(8), allocatable :: s(:), t(:), d(:,:)
  real(8) :: x, total, shape_sum
  integer :: i, rec
  allocate (s(n), t(m), d(0:n,0:m))
  do i = 1, m
    t(i) = digitize(0.8d0*wave(dble(i)/m))
  end do
  total = 0
  do rec = 1, nrec
    do i = 1, n
      x = dble(i)/n
      s(i) = digitize(wave(x + 0.02d0*(mod(5*rec, 13) - 6)*x*(1 - x)) + 0.003d0*mod(i*(i + rec), 37))
    end do
    call fill_table(n, m, s, t, d)
    total = total + d(n,m)
    call pull_template(n, m, s, t, d, 0.125d0)
  end do
  shape_sum = 0
  do i = 1, m
    shape_sum = shape_sum + t(i)**2*(1 + mod(i, 15))
  end do
  print '(ES20.12)', total, shape_sum, sum(d(1:n,m))
end program warp
