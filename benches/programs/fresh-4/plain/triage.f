C     Least expected cost of clearing two queues of impatient customers
C     with one server, by dynamic programming, for several service rates.
      PROGRAM TRIAGE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=1730, N=1490, LDV=1750, NCASE=20)
      DIMENSION V(0:LDV,0:N), H1(0:M), H2(0:N), G1(0:M), G2(0:N)
      SAVE V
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
      DO 50 K = 1, NCASE
         S1 = 2.0D0 + 0.1D0*K
         S2 = 4.5D0 - 0.07D0*K
         CALL POLICY(M, N, S1, S2, H1, H2, G1, G2, V, LDV)
         CHK1 = CHK1 + V(M,N)*K
         DO 30 I = 0, M
            CHK2 = CHK2 + V(I,N)*(1+MOD(I+K,7))
   30    CONTINUE
         DO 40 J = 0, N
            CHK3 = CHK3 + V(M,J)*(1+MOD(J+K,11))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,'(ES20.12)') CHK1, CHK2, CHK3
      END

      SUBROUTINE POLICY(M, N, S1, S2, H1, H2, G1, G2, V, LDV)
C     V(I,J) is the cost to go with I and J customers waiting. S1 and S2
C     are the rates of service; FIRST and OTHER are the costs of serving
C     the one queue or the other until the next customer leaves.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION V(0:LDV,0:*), H1(0:M), H2(0:N), G1(0:M), G2(0:N)
      V(0,0) = 0.0D0
      DO 10 I = 1, M
         V(I,0) = V(I-1,0) + H1(I)/(S1 + G1(I))
   10 CONTINUE
      DO 30 J = 1, N
         V(0,J) = V(0,J-1) + H2(J)/(S2 + G2(J))
         DO 20 I = 1, M
            COST = H1(I) + H2(J) + G1(I)*V(I-1,J) + G2(J)*V(I,J-1)
            RATE = G1(I) + G2(J)
            FIRST = (COST + S1*V(I-1,J))/(RATE + S1)
            OTHER = (COST + S2*V(I,J-1))/(RATE + S2)
            IF (FIRST .LE. OTHER) THEN
               V(I,J) = FIRST
            ELSE
               V(I,J) = OTHER
            END IF
   20    CONTINUE
   30 CONTINUE
      RETURN
      END
