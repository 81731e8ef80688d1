C     Least expected cost of clearing two queues of impatient customers
C     with one server, by dynamic programming, for several service rates.
      PROGRAM TRIAGE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=1730, N=1490, NCASE=20)
      DIMENSION VI(0:M), VJ(0:N), H1(0:M), H2(0:N), G1(0:M), G2(0:N)
C     Holding costs and rates of abandonment for each length of queue.
      DO 10 I = 0, M
         H1(I) = 1.0D0*I + 2.0D-4*I*I
         G1(I) = 2.0D-3*I*(1.0D0 + 0.1D0*MOD(I,3))
   10 CONTINUE
      DO 20 J = 0, N
         H2(J) = 1.4D0*J + 3.0D0*DSQRT(DBLE(J))
         G2(J) = 3.0D-3*J*(1.0D0 + 0.05D0*MOD(J,5))
   20 CONTINUE
      CHK1 = 0.0D0
      CHK2 = 0.0D0
      CHK3 = 0.0D0
C$OMP PARALLEL DO PRIVATE(S1, S2, VI, VJ) REDUCTION(+:CHK1, CHK2, CHK3)
      DO 50 K = 1, NCASE
         S1 = 2.0D0 + 0.1D0*K
         S2 = 4.5D0 - 0.07D0*K
         CALL POLICY(M, N, S1, S2, H1, H2, G1, G2, VI, VJ)
         CHK1 = CHK1 + VI(M)*K
         DO 30 I = 0, M
            CHK2 = CHK2 + VI(I)*(1+MOD(I+K,7))
   30    CONTINUE
         DO 40 J = 0, N
            CHK3 = CHK3 + VJ(J)*(1+MOD(J+K,11))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,'(ES20.12)') CHK1, CHK2, CHK3
      END

      SUBROUTINE POLICY(M, N, S1, S2, H1, H2, G1, G2, VI, VJ)
C     The table is swept by antidiagonals, of which two are kept, in
C     strips of IB rows. VI and VJ return its last column and last row.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (IB=448)
      DIMENSION VI(0:M), VJ(0:N), H1(0:M), H2(0:N), G1(0:M), G2(0:N)
      DIMENSION W(0:IB,0:1), HR(-N:0), GR(-N:0)
      HR = H2(N:0:-1)
      GR = G2(N:0:-1)
      VJ(0) = 0.0D0
      DO J = 1, N
         VJ(J) = VJ(J-1) + H2(J)/(S2 + G2(J))
      END DO
      VI(0) = VJ(N)
      DO I0 = 0, M-1, IB
         NI = MIN(IB, M-I0)
         W(0,0) = VJ(0)
         DO K = 1, NI+N
            KN = IAND(K,1)
            KO = 1 - KN
            IF (K .LE. N) W(0,KN) = VJ(K)
            IF (K .LE. NI) W(K,KN) = W(K-1,KO) + H1(I0+K)/(S1+G1(I0+K))
C$OMP SIMD PRIVATE(COST, RATE)
            DO I = MAX(1,K-N), MIN(NI,K-1)
               COST = H1(I0+I) + HR(I-K) + G1(I0+I)*W(I-1,KO)
     &            + GR(I-K)*W(I,KO)
               RATE = G1(I0+I) + GR(I-K)
               W(I,KN) = MIN((COST + S1*W(I-1,KO))/(RATE + S1),
     &            (COST + S2*W(I,KO))/(RATE + S2))
            END DO
            IF (K .GE. NI) VJ(K-NI) = W(NI,KN)
            IF (K .GT. N) VI(I0+K-N) = W(K-N,KN)
         END DO
      END DO
      END
