C     Kirchhoff time migration of a zero-offset seismic section: each
C     image point is the weighted sum along its diffraction hyperbola.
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
      DO 30 IX = 1, NX
         DO 20 IT = 1, NT
            T0 = IT*DT
            SUM = 0.0D0
            DO 10 JX = MAX(1,IX-NAP), MIN(NX,IX+NAP)
               OFF = (JX-IX)*DX
               T = SQRT(T0**2 + (2.0D0*OFF/VRMS(IT))**2)
               K = INT(T/DT+1.0D-9)
               IF (K .GE. NT) GO TO 10
               F = T/DT - K
C              OBLIQUITY AND SPREADING
               W = T0/(T*SQRT(T))
               SUM = SUM + W*((1.0D0-F)*SECT(K,JX) + F*SECT(K+1,JX))
   10       CONTINUE
            PICT(IT,IX) = SUM*DX
   20    CONTINUE
   30 CONTINUE
      RETURN
      END
