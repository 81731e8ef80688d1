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
      PARAMETER (IB=288, JB=40)
      NTI = (IABS(I2-I1)+IB)/IB
      NTJ = (IABS(J2-J1)+JB)/JB
C$OMP PARALLEL DO ORDERED(2) SCHEDULE(STATIC,1)
      DO JT = 0, NTJ-1
         DO IT = 0, NTI-1
C$OMP ORDERED DEPEND(SINK:JT-1,IT)
            CALL TILE(NX, NY, T, SLOW, I1+(IT*IB-1)*IS, IS,
     &         MIN(IB,IABS(I2-I1)+1-IT*IB), J1+(JT*JB-1)*JS, JS,
     &         MIN(JB,IABS(J2-J1)+1-JT*JB))
C$OMP ORDERED DEPEND(SOURCE)
         END DO
      END DO
      END

      SUBROUTINE TILE(NX, NY, T, SLOW, I0, IS, NI, J0, JS, NJ)
C     The tile is copied skewed, so that each antidiagonal is a vector.
C     Cells outside it are so slow that they keep their values.
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (IB=288, JB=40)
      DIMENSION T(0:NX+1,0:NY+1), SLOW(0:NX+1,0:NY+1)
      DIMENSION W(0:JB+1,0:IB+JB+2), S(JB,IB+JB+2)
      IF (NJ .LT. JB) THEN
         W = 0
         S = 1.0D30
      ELSE
         W(:,0:JB+1) = 0
         W(:,NI+1:NI+JB+2) = 0
         S(:,1:JB) = 1.0D30
         S(:,NI+1:NI+JB+2) = 1.0D30
      END IF
      DO L = 0, NJ+1, NJ+1
         DO I = 1, NI
            W(L,I+L) = T(I0+I*IS,J0+L*JS)
         END DO
      END DO
      DO L = 1, NJ
         W(L,L) = T(I0,J0+L*JS)
         W(L,NI+1+L) = T(I0+(NI+1)*IS,J0+L*JS)
      END DO
      DO L = 1, NJ
         J = J0 + L*JS
         IF (IS .GT. 0) THEN
            DO I = 1, NI
               W(L,I+L) = T(I0+I,J)
               S(L,I+L) = SLOW(I0+I,J)
            END DO
         ELSE
            DO I = 1, NI
               W(L,I+L) = T(I0-I,J)
               S(L,I+L) = SLOW(I0-I,J)
            END DO
         END IF
      END DO
      DO K = 2, NI+NJ
C$OMP SIMD PRIVATE(A, B, D, F)
         DO L = 1, JB
            A = DMIN1(W(L,K-1), W(L,K+1))
            B = DMIN1(W(L-1,K-1), W(L+1,K+1))
            F = S(L,K)
            D = DMIN1(DABS(A-B), F)
            W(L,K) = DMIN1(W(L,K),
     &         DMIN1(A,B) + 0.5D0*(D + DSQRT(2.0D0*F*F - D*D)))
         END DO
      END DO
      DO L = 1, NJ
         IF (IS .GT. 0) THEN
            T(I0+1:I0+NI,J0+L*JS) = W(L,L+1:L+NI)
         ELSE
            T(I0-NI:I0-1,J0+L*JS) = W(L,L+NI:L+1:-1)
         END IF
      END DO
      END
