C     Arrival time of a wildfire front over ground with patchy fuel: the
C     eikonal equation, solved by fast sweeping in four directions.
      PROGRAM FIRE
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NX=1130, NY=1010, NPASS=17, FAR=1.0D6)
      DIMENSION T(0:NX+1,0:NY+1), SLOW(0:NX+1,0:NY+1)
      SAVE T, SLOW
      DO 20 J = 0, NY+1
         DO 10 I = 0, NX+1
            T(I,J) = FAR
            SLOW(I,J) = 1.0D0 + 0.6D0*MOD((I/41)*(J/37)+I/41+J/37,7)
     &         + 0.03D0*MOD(3*I+5*J+I*J,13)
   10    CONTINUE
   20 CONTINUE
C     Points of ignition.
      DO 30 K = 1, 3
         T(1+MOD(397*K,NX),1+MOD(283*K*K,NY)) = 25.0D0*K
   30 CONTINUE
      DO 40 IPASS = 1, NPASS
         CALL SWEEP(NX, NY, T, SLOW, 1, NX, 1, 1, NY, 1)
         CALL SWEEP(NX, NY, T, SLOW, NX, 1, -1, 1, NY, 1)
         CALL SWEEP(NX, NY, T, SLOW, NX, 1, -1, NY, 1, -1)
         CALL SWEEP(NX, NY, T, SLOW, 1, NX, 1, NY, 1, -1)
   40 CONTINUE
      CHK = 0.0D0
      TLAST = 0.0D0
      BURNT = 0.0D0
      DO 60 J = 1, NY
         DO 50 I = 1, NX
            CHK = CHK + T(I,J)*(1+MOD(7*I+13*J,23))
            TLAST = DMAX1(TLAST, T(I,J))
            BURNT = BURNT + DMAX1(0.0D0, 600.0D0-T(I,J))
   50    CONTINUE
   60 CONTINUE
      WRITE (*,900) CHK, TLAST, BURNT
  900 FORMAT (ES20.12)
      END

      SUBROUTINE SWEEP(NX, NY, T, SLOW, I1, I2, IS, J1, J2, JS)
C     SLOW is the time that the fire takes to cross one cell.
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION T(0:NX+1,0:NY+1), SLOW(0:NX+1,0:NY+1)
      DO 20 J = J1, J2, JS
         DO 10 I = I1, I2, IS
            A = DMIN1(T(I-1,J), T(I+1,J))
            B = DMIN1(T(I,J-1), T(I,J+1))
            TRIAL = UPWIND(A, B, SLOW(I,J))
            IF (TRIAL .LT. T(I,J)) T(I,J) = TRIAL
   10    CONTINUE
   20 CONTINUE
      RETURN
      END

      REAL*8 FUNCTION UPWIND(A, B, F)
      IMPLICIT REAL*8 (A-H,O-Z)
      IF (DABS(A-B) .GE. F) THEN
         UPWIND = DMIN1(A, B) + F
      ELSE
         UPWIND = 0.5D0*(A + B + DSQRT(2.0D0*F*F - (A-B)**2))
      END IF
      RETURN
      END
