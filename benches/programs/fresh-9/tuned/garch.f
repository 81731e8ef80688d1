C     Threshold GARCH volatility filter for the daily returns of many
C     shares, scanned over the persistence to find each share's best.
C     Tuned: share loop outermost and threaded, eight shares transposed
C     into a buffer and filtered together with SIMD.
      PROGRAM GARCH
      IMPLICIT NONE
      INTEGER NDAY, NSH, NTRY
      PARAMETER (NDAY=2520, NSH=1500, NTRY=150)
      DOUBLE PRECISION RET(NDAY,NSH), SIG(NDAY,NSH), SCORE(NSH)
      DOUBLE PRECISION BEST(NSH), BETA, C1, C2, C3
      COMMON /MARKET/ RET, SIG
      INTEGER I, J, K, ISEED
      DOUBLE PRECISION R(8,NDAY), S(8,NDAY), E(8)
      INTEGER L, NL
      DO J = 1, NSH
         ISEED = 17*J + 3
         DO I = 1, NDAY
            ISEED = MOD(ISEED*1229+7919, 1048573)
            RET(I,J) = (ISEED/1048573.0D0-0.5D0)
     &         *(0.02D0+0.005D0*MOD(I/90+J,6))
         END DO
         BEST(J) = 1.0D30
      END DO
C$OMP PARALLEL DO SCHEDULE(DYNAMIC) PRIVATE(R, S, E, NL, BETA)
      DO J = 1, NSH, 8
         NL = MIN(8, NSH-J+1)
         DO I = 1, NDAY
            DO L = 1, 8
               R(L,I) = RET(I,MIN(J+L-1,NSH))
            END DO
         END DO
         DO K = 1, NTRY
            BETA = 0.60D0 + 0.30D0*K/NTRY
            CALL FILTER(NDAY, 4.0D-4, 0.05D0, 0.06D0, BETA, R, S, E)
            DO L = 1, NL
               IF (E(L) .LT. BEST(J+L-1)) BEST(J+L-1) = E(L)
            END DO
         END DO
         DO L = 1, NL
            DO I = 1, NDAY
               SIG(I,J+L-1) = S(L,I)
            END DO
         END DO
      END DO
      C1 = 0.0D0
      C2 = 0.0D0
      C3 = 0.0D0
      DO J = 1, NSH
         C1 = C1 + BEST(J)*(1+MOD(J,13))
         C2 = C2 + SIG(NDAY,J)
         DO I = 1, NDAY
            C3 = C3 + SIG(I,J)*(1+MOD(I+3*J,7))
         END DO
      END DO
      WRITE (*,'(ES20.12)') C1, C2, C3
      END

      SUBROUTINE FILTER(N, OMEGA, ALPHA, GAMMA, BETA, R, S, SCORE)
      IMPLICIT NONE
      INTEGER N, I, L
      DOUBLE PRECISION OMEGA, ALPHA, GAMMA, BETA
      DOUBLE PRECISION R(8,N), S(8,N), SCORE(8), DOWN
      DO L = 1, 8
         S(L,1) = 0.01D0
         SCORE(L) = 0.0D0
      END DO
      DO I = 2, N
C$OMP SIMD SIMDLEN(8) PRIVATE(DOWN)
         DO L = 1, 8
            DOWN = MIN(R(L,I-1), 0.0D0)
            S(L,I) = OMEGA + ALPHA*ABS(R(L,I-1)) - GAMMA*DOWN
     &         + BETA*S(L,I-1)
            SCORE(L) = SCORE(L) + (ABS(R(L,I))/S(L,I)-0.8D0)**2
         END DO
      END DO
      RETURN
      END
