C     Kalman filter and Rauch-Tung-Striebel smoother for the records of
C     many tide gauges; likelihoods for a range of process variances.
      PROGRAM GAUGES
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NT=900, NS=1000, NQ=40)
      COMMON /REC/ Y(NT,NS), R(NT,NS), XS(NT,NS), CHI(NS)
C$OMP PARALLEL DO
      DO 20 J = 1, NS
         DO 10 I = 1, NT
            Y(I,J) = 1.0D0 + 0.2D0*MOD(I/19+J,7) + 0.01D0*MOD(I*J,29)
            R(I,J) = 0.05D0 + 0.01D0*MOD(3*I+J,11)
   10    CONTINUE
   20 CONTINUE
      TOT = 0.0D0
C$OMP PARALLEL DO REDUCTION(+:TOT) SCHEDULE(DYNAMIC,10)
      DO 40 J = 1, NS
         CALL SMOOTH(NT, 0.98D0, Y(1,J), R(1,J), XS(1,J), CHI(J), TOT)
   40 CONTINUE
      CHK = 0.0D0
      DO 60 J = 1, NS
         DO 50 I = 1, NT
            CHK = CHK + XS(I,J)*(1+MOD(I+7*J,13))
   50    CONTINUE
   60 CONTINUE
      WRITE (*,'(ES20.12)') TOT, CHK
      END

      SUBROUTINE SMOOTH(NT, PHI, Y, R, XS, CHI, TOT)
C     One gauge, with all the process variances side by side.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (MAXT=2000, NQ=40)
      DIMENSION Y(NT), R(NT), XS(NT)
      DIMENSION XF(NQ,0:MAXT), PF(NQ,0:MAXT), Q(NQ), C(NQ), X(NQ), P(NQ)
      DO 5 L = 1, NQ
         Q(L) = 0.002D0*L
         X(L) = Y(1)
         P(L) = 1.0D0
         C(L) = 0.0D0
    5 CONTINUE
      DO 10 I = 1, NT
C$OMP SIMD PRIVATE(PP, E, SINV)
         DO L = 1, NQ
            PP = PHI*PHI*P(L) + Q(L)
            E = Y(I) - PHI*X(L)
            SINV = 1.0D0/(PP + R(I))
            X(L) = PHI*X(L) + PP*SINV*E
            P(L) = PP*SINV*R(I)
            C(L) = C(L) + E*E*SINV
            XF(L,I) = X(L)
            PF(L,I) = P(L)
         END DO
   10 CONTINUE
      XS(NT) = X(NQ)
      DO 20 I = NT-1, 1, -1
C$OMP SIMD PRIVATE(G)
         DO L = 1, NQ
            G = PHI*PF(L,I)/(PHI*PHI*PF(L,I) + Q(L))
            X(L) = XF(L,I) + G*(X(L) - PHI*XF(L,I))
         END DO
         XS(I) = X(NQ)
   20 CONTINUE
      CHI = C(NQ)
      TOT = TOT + SUM(C + X)
      END
