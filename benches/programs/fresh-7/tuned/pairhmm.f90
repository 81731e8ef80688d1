! Forward algorithm of a pair hidden Markov model: the likelihood of each sequencing read
! given a haplotype, summed over all alignments with insertions and deletions.
! Tuned: groups of reads run in parallel, the reads of a group in vector lanes, and the three
! tables are shrunk to one column each.
program pairhmm
  implicit none
  integer, parameter :: lread = 251, lhap = 1130, nread = 1350
  real(kind=8), parameter :: gap_open = 2.0d-2, gap_ext = 0.3d0
  integer, parameter :: nl = 4
  integer, save :: hap(lhap), bases(lread,nread)
  real(kind=8), save :: perr(lread,nread), loglik(nread)
  real(kind=8) :: chk, lik(nl)
  integer :: last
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

  !$omp parallel do schedule(dynamic) private(last, lik)
  do n = 1, nread, nl
    last = min(n + nl - 1, nread)
    call forward(bases(:,n:last), perr(:,n:last), lread, last - n + 1, hap, lhap, lik)
    loglik(n:last) = log10(lik(1:last-n+1))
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

  subroutine forward(rd, pe, m, nr, hp, n, lik)
    integer, intent(in) :: m, nr, n, rd(m,nr), hp(n)
    real(kind=8), intent(in) :: pe(m,nr)
    real(kind=8), intent(out) :: lik(nl)
    real(kind=8) :: fm(nl,m), fi(nl,m), fd(nl,m), hit(nl,m), miss(nl,m)
    real(kind=8) :: dm(nl), dg(nl), um(nl), ui(nl), emit, om, oi, od, e1, e2
    integer(kind=8) :: base(nl,m), h
    integer :: i, j, l
    do i = 1, m
      do l = 1, nl
        base(l,i) = rd(i,min(l, nr))
        hit(l,i) = 1 - pe(i,min(l, nr))
        miss(l,i) = pe(i,min(l, nr))/3
      end do
    end do
    fm = 0
    fi = 0
    fd = 0
    lik = 0
    do j = 1, n
      h = hp(j)
      dm = 0
      dg = 1.0d0/n
      um = 0
      ui = 0
      do i = 1, m
        !$omp simd private(emit, om, oi, od, e1, e2)
        do l = 1, nl
          e1 = hit(l,i)
          e2 = miss(l,i)
          emit = merge(e1, e2, base(l,i) == h)
          om = fm(l,i)
          oi = fi(l,i)
          od = fd(l,i)
          ui(l) = gap_open*um(l) + gap_ext*ui(l)
          um(l) = emit*((1 - 2*gap_open)*dm(l) + (1 - gap_ext)*dg(l))
          fm(l,i) = um(l)
          fi(l,i) = ui(l)
          fd(l,i) = gap_open*om + gap_ext*od
          dm(l) = om
          dg(l) = oi + od
        end do
      end do
      lik = lik + fm(:,m) + fi(:,m)
    end do
  end subroutine forward

end program pairhmm
