C     Kalman filter and Rauch-Tung-Striebel smoother for the records of
C     many tide gauges; likelihoods for a range of process variances.
      PROGRAM GAUGES
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NT=900, NS=1000, NQ=40)
      COMMON /REC/ Y(NT,NS), R(NT,NS), XS(NT,NS), CHI(NS)
      DO 20 J = 1, NS
         DO 10 I = 1, NT
            Y(I,J) = 1.0D0 + 0.2D0*MOD(I/19+J,7) + 0.01D0*MOD(I*J,29)
            R(I,J) = 0.05D0 + 0.01D0*MOD(3*I+J,11)
   10    CONTINUE
   20 CONTINUE
      TOT = 0.0D0
      DO 40 IQ = 1, NQ
         CALL SMOOTH(NT, NS, 0.98D0, 0.002D0*IQ, Y, R, XS, CHI)
         DO 30 J = 1, NS
            TOT = TOT + CHI(J) + XS(1,J)
   30    CONTINUE
   40 CONTINUE
      CHK = 0.0D0
      DO 60 J = 1, NS
         DO 50 I = 1, NT
            CHK = CHK + XS(I,J)*(1+MOD(I+7*J,13))
   50    CONTINUE
   60 CONTINUE
      WRITE (*,'(ES20.12)') TOT, CHK
      END

      SUBROUTINE SMOOTH(NT, NS, PHI, Q, Y, R, XS, CHI)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (MAXT=2000)
      DIMENSION Y(NT,NS), R(NT,NS), XS(NT,NS), CHI(NS)
      DIMENSION XF(0:MAXT), PF(0:MAXT)
      DO 30 J = 1, NS
         XF(0) = Y(1,J)
         PF(0) = 1.0D0
         CHI(J) = 0.0D0
         DO 10 I = 1, NT
            PP = PHI*PHI*PF(I-1) + Q
            E = Y(I,J) - PHI*XF(I-1)
            SINV = 1.0D0/(PP + R(I,J))
            XF(I) = PHI*XF(I-1) + PP*SINV*E
            PF(I) = PP*SINV*R(I,J)
            CHI(J) = CHI(J) + E*E*SINV
   10    CONTINUE
         XS(NT,J) = XF(NT)
         DO 20 I = NT-1, 1, -1
            G = PHI*PF(I)/(PHI*PHI*PF(I) + Q)
            XS(I,J) = XF(I) + G*(XS(I+1,J) - PHI*XF(I))
   20    CONTINUE
   30 CONTINUE
      END
