C     Threshold GARCH volatility filter for the daily returns of many
C     shares, scanned over the persistence to find each share's best.
      PROGRAM GARCH
      IMPLICIT NONE
      INTEGER NDAY, NSH, NTRY
      PARAMETER (NDAY=2520, NSH=1500, NTRY=150)
      DOUBLE PRECISION RET(NDAY,NSH), SIG(NDAY,NSH), SCORE(NSH)
      DOUBLE PRECISION BEST(NSH), BETA, C1, C2, C3
      COMMON /MARKET/ RET, SIG
      INTEGER I, J, K, ISEED
      DO J = 1, NSH
         ISEED = 17*J + 3
         DO I = 1, NDAY
            ISEED = MOD(ISEED*1229+7919, 1048573)
            RET(I,J) = (ISEED/1048573.0D0-0.5D0)
     &         *(0.02D0+0.005D0*MOD(I/90+J,6))
         END DO
         BEST(J) = 1.0D30
      END DO
      DO K = 1, NTRY
         BETA = 0.60D0 + 0.30D0*K/NTRY
         CALL FILTER(NDAY, NSH, 4.0D-4, 0.05D0, 0.06D0, BETA,
     &               RET, SIG, SCORE)
         DO J = 1, NSH
            IF (SCORE(J) .LT. BEST(J)) BEST(J) = SCORE(J)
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

      SUBROUTINE FILTER(N, M, OMEGA, ALPHA, GAMMA, BETA, R, S, SCORE)
      IMPLICIT NONE
      INTEGER N, M, I, J
      DOUBLE PRECISION OMEGA, ALPHA, GAMMA, BETA
      DOUBLE PRECISION R(N,M), S(N,M), SCORE(M), DOWN
      DO J = 1, M
         S(1,J) = 0.01D0
         SCORE(J) = 0.0D0
         DO I = 2, N
            DOWN = MIN(R(I-1,J), 0.0D0)
            S(I,J) = OMEGA + ALPHA*ABS(R(I-1,J)) - GAMMA*DOWN
     &         + BETA*S(I-1,J)
            SCORE(J) = SCORE(J) + (ABS(R(I,J))/S(I,J)-0.8D0)**2
         END DO
      END DO
      RETURN
      END
