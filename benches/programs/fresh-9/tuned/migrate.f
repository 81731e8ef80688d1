C     Kirchhoff time migration of a zero-offset seismic section: each
C     image point is the weighted sum along its diffraction hyperbola.
C     Tuned: offset loop moved outside, travel times and weights put in
C     tables once per block of traces, sample loop innermost, threads.
      PROGRAM MIGRAT
      PARAMETER (NT=900, NX=760, NAP=110)
      REAL*8 SECT(NT,NX), PICT(NT,NX), VRMS(NT), DT, DX, A, E1, E2
      COMMON /SEIS/ SECT, PICT, VRMS
      DATA DT, DX /0.004D0, 12.5D0/
      DO 10 IT = 1, NT
         VRMS(IT) = 1500.0D0 + 1.9D0*IT
   10 CONTINUE
      DO 30 IX = 1, NX
         DO 20 IT = 1, NT
            A = (MOD(IT+IX/6+(IX/200)*11, 70) - 35)/5.0D0
            SECT(IT,IX) = (1.0D0-A*A)/(1.0D0+A*A)**2
   20    CONTINUE
   30 CONTINUE
      CALL KIRCH(SECT, PICT, VRMS, NT, NX, NAP, DT, DX)
      E1 = 0.0D0
      E2 = 0.0D0
      DO 50 IX = 1, NX
         DO 40 IT = 1, NT
            E1 = E1 + PICT(IT,IX)**2
            E2 = E2 + ABS(PICT(IT,IX))*(1+MOD(IT+7*IX,17))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,900) E1, E2
  900 FORMAT (ES20.12)
      END

      SUBROUTINE KIRCH(SECT, PICT, VRMS, NT, NX, NAP, DT, DX)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION SECT(NT,NX), PICT(NT,NX), VRMS(NT)
      DIMENSION KT(NT), W0(NT), W1(NT)
C$OMP PARALLEL DO SCHEDULE(DYNAMIC)
C$OMP&PRIVATE(KT, W0, W1, IE, OFF, T0, T, K, F, W)
      DO 50 IB = 1, NX, 32
         IE = MIN(IB+31, NX)
         PICT(:,IB:IE) = 0.0D0
         DO 40 JO = -NAP, NAP
            OFF = JO*DX
            DO 10 IT = 1, NT
               T0 = IT*DT
               T = SQRT(T0**2 + (2.0D0*OFF/VRMS(IT))**2)
               K = INT(T/DT+1.0D-9)
               F = T/DT - K
               W = T0/(T*SQRT(T))
               W = W*MIN(MAX(NT-K,0),1)
               KT(IT) = MIN(K, NT-1)
               W0(IT) = W*(1.0D0-F)
               W1(IT) = W*F
   10       CONTINUE
            DO 30 IX = MAX(IB,1-JO), MIN(IE,NX-JO)
               DO 20 IT = 1, NT
                  PICT(IT,IX) = PICT(IT,IX) + W0(IT)*SECT(KT(IT),IX+JO)
     &               + W1(IT)*SECT(KT(IT)+1,IX+JO)
   20          CONTINUE
   30       CONTINUE
   40    CONTINUE
         PICT(:,IB:IE) = PICT(:,IB:IE)*DX
   50 CONTINUE
      RETURN
      END
