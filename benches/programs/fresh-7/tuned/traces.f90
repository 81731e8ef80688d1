! Spectral balancing of a seismic section: every trace is split into bands by zero-phase recursive
! filters, each band is levelled by an automatic gain, and the bands are summed.
! Tuned: blocks of traces run in parallel with the band loop inside; a block is copied into
! transposed work arrays so that the recurrences vectorize across its traces.
MODULE Processing
  IMPLICIT NONE
  INTEGER, PARAMETER :: R8 = SELECTED_REAL_KIND(13)
CONTAINS
  SUBROUTINE Balance(Nt, Ntr, Section, Freq, Stack)
    INTEGER, INTENT(IN) :: Nt, Ntr
    REAL(R8), INTENT(IN) :: Section(Nt,Ntr), Freq(:)
    REAL(R8), INTENT(OUT) :: Stack(Nt,Ntr)
    INTEGER, PARAMETER :: Nl = 16
    REAL(R8), ALLOCATABLE :: Raw(:,:), Acc(:,:), Down(:,:), Up(:,:)
    REAL(R8) :: Alpha, B0, A1, A2, Power(Nl)
    INTEGER :: It, I0, Ib, L, N
    !$OMP PARALLEL PRIVATE(Raw, Acc, Down, Up, Alpha, B0, A1, A2, Power, N)
    ALLOCATE (Raw(Nl,Nt), Acc(Nl,Nt), Down(Nl,-1:Nt), Up(Nl,Nt+2))
    Raw = 0
    Down(:,-1:2) = 0
    Up(:,Nt+1:Nt+2) = 0
    !$OMP DO SCHEDULE(DYNAMIC)
    DO I0 = 0, Ntr - 1, Nl
      N = MIN(Nl, Ntr - I0)
      DO It = 1, Nt
        Raw(1:N,It) = Section(It,I0+1:I0+N)
      END DO
      Acc = 0
      DO Ib = 1, SIZE(Freq)
        Alpha = SIN(Freq(Ib))/5
        B0 = Alpha/(1 + Alpha)
        A1 = -2*COS(Freq(Ib))/(1 + Alpha)
        A2 = (1 - Alpha)/(1 + Alpha)
        DO It = 3, Nt
          !$OMP SIMD
          DO L = 1, Nl
            Down(L,It) = B0*(Raw(L,It) - Raw(L,It-2)) - A1*Down(L,It-1) - A2*Down(L,It-2)
          END DO
        END DO
        DO It = Nt, 1, -1
          !$OMP SIMD
          DO L = 1, Nl
            Up(L,It) = B0*(Down(L,It-2) - Down(L,It)) - A1*Up(L,It+1) - A2*Up(L,It+2)
          END DO
        END DO
        Power = 0.01_R8
        DO It = 1, Nt
          !$OMP SIMD
          DO L = 1, Nl
            Power(L) = 0.98_R8*Power(L) + 0.02_R8*ABS(Up(L,It))
            Acc(L,It) = Acc(L,It) + Up(L,It)/(Power(L) + 1.0E-4_R8)
          END DO
        END DO
      END DO
      DO L = 1, N
        Stack(:,I0+L) = Acc(L,:)
      END DO
    END DO
    DEALLOCATE (Raw, Acc, Down, Up)
    !$OMP END PARALLEL
  END SUBROUTINE Balance
END MODULE Processing

PROGRAM Traces
  USE Processing
  IMPLICIT NONE
  INTEGER, PARAMETER :: Nt = 1501, Ntr = 2350, Nband = 48
  REAL(R8), ALLOCATABLE :: Section(:,:), Stack(:,:)
  REAL(R8) :: Freq(Nband), Energy, Amplitude
  INTEGER :: It, Itr, Ib
  ALLOCATE (Section(Nt,Ntr), Stack(Nt,Ntr))
  DO Itr = 1, Ntr
    DO It = 1, Nt
      Section(It,Itr) = (MOD((It + Itr/7)**2 + 13*Itr, 211) - 105)/(100.0_R8 + It)
    END DO
  END DO
  DO Ib = 1, Nband
    Freq(Ib) = 0.08_R8 + 0.025_R8*Ib
  END DO
  CALL Balance(Nt, Ntr, Section, Freq, Stack)
  Energy = 0
  Amplitude = 0
  DO Itr = 1, Ntr
    DO It = 1, Nt
      Energy = Energy + Stack(It,Itr)**2
      Amplitude = Amplitude + ABS(Stack(It,Itr))*(1 + MOD(It + 4*Itr, 23))
    END DO
  END DO
  PRINT '(2ES20.12)', Energy, Amplitude
END PROGRAM Traces
