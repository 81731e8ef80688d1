! Forward algorithm of a pair hidden Markov model: the likelihood of each sequencing read
! given a haplotype, summed over all alignments with insertions and deletions.
program pairhmm
  implicit none
  integer, parameter :: lread = 251, lhap = 1130, nread = 1350
  real(kind=8), parameter :: gap_open = 2.0d-2, gap_ext = 0.3d0
  integer :: hap(lhap), bases(lread,nread)
  real(kind=8) :: perr(lread,nread), loglik(nread), chk
  integer :: i, n, start, seed

  seed = 4711
  do i = 1, lhap
    hap(i) = draw(4)
  end do
  do n = 1, nread
    start = draw(lhap - lread)
    do i = 1, lread
      bases(i,n) = hap(start+i)
      if (draw(40) == 0) bases(i,n) = draw(4)
      perr(i,n) = 0.02d0 + 0.003d0*draw(30)
    end do
  end do

  do n = 1, nread
    loglik(n) = log10(forward(bases(:,n), perr(:,n), lread, hap, lhap))
  end do

  chk = 0
  do n = 1, nread
    chk = chk + loglik(n)**2*(1 + mod(n, 13))
  end do
  write (*, '(ES20.12)') -sum(loglik), chk, -minval(loglik)

contains

  integer function draw(k)
    integer, intent(in) :: k
    seed = mod(seed*1021 + 24631, 1048573)
    draw = mod(seed/16, k)
  end function draw

  function forward(rd, pe, m, hp, n) result(lik)
    integer, intent(in) :: m, n, rd(m), hp(n)
    real(kind=8), intent(in) :: pe(m)
    real(kind=8) :: lik, emit
    real(kind=8), dimension(0:lread,0:lhap), save :: fm, fi, fd
    integer :: i, j
    fm(:,0) = 0
    fi(:,0) = 0
    fd(:,0) = 0
    fm(0,:) = 0
    fi(0,:) = 0
    fd(0,:) = 1.0d0/n
    do j = 1, n
      do i = 1, m
        if (rd(i) == hp(j)) then
          emit = 1 - pe(i)
        else
          emit = pe(i)/3
        end if
        fm(i,j) = emit*((1 - 2*gap_open)*fm(i-1,j-1) + (1 - gap_ext)*(fi(i-1,j-1) + fd(i-1,j-1)))
        fi(i,j) = gap_open*fm(i-1,j) + gap_ext*fi(i-1,j)
        fd(i,j) = gap_open*fm(i,j-1) + gap_ext*fd(i,j-1)
      end do
    end do
    lik = 0
    do j = 1, n
      lik = lik + fm(m,j) + fi(m,j)
    end do
  end function forward

end program pairhmm
