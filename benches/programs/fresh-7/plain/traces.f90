! Spectral balancing of a seismic section: every trace is split into bands by zero-phase recursive
! filters, each band is levelled by an automatic gain, and the bands are summed.
MODULE Processing
  IMPLICIT NONE
  INTEGER, PARAMETER :: R8 = SELECTED_REAL_KIND(13)
CONTAINS
  SUBROUTINE Balance(Nt, Ntr, Section, Freq, Stack)
    INTEGER, INTENT(IN) :: Nt, Ntr
    REAL(R8), INTENT(IN) :: Section(Nt,Ntr), Freq(:)
    REAL(R8), INTENT(OUT) :: Stack(Nt,Ntr)
    REAL(R8) :: Down(-1:Nt), Up(Nt+2), Alpha, B0, A1, A2, Power
    INTEGER :: It, Itr, Ib
    Stack = 0
    DO Ib = 1, SIZE(Freq)
      Alpha = SIN(Freq(Ib))/5
      B0 = Alpha/(1 + Alpha)
      A1 = -2*COS(Freq(Ib))/(1 + Alpha)
      A2 = (1 - Alpha)/(1 + Alpha)
      DO Itr = 1, Ntr
        Down(-1:2) = 0
        DO It = 3, Nt
          Down(It) = B0*(Section(It,Itr) - Section(It-2,Itr)) - A1*Down(It-1) - A2*Down(It-2)
        END DO
        Up(Nt+1:Nt+2) = 0
        DO It = Nt, 1, -1
          Up(It) = B0*(Down(It-2) - Down(It)) - A1*Up(It+1) - A2*Up(It+2)
        END DO
        Power = 0.01_R8
        DO It = 1, Nt
          Power = 0.98_R8*Power + 0.02_R8*ABS(Up(It))
          Stack(It,Itr) = Stack(It,Itr) + Up(It)/(Power + 1.0E-4_R8)
        END DO
      END DO
    END DO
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
