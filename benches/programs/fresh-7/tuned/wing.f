C     Vortex-lattice loading of a swept, tapered wing. The influence
C     matrix is factored by Gaussian elimination with partial pivoting.
C     Tuned: elimination blocked in panels, the trailing update tiled,
C     unrolled and jammed 4 by 3 and parallel over columns; the matrix
C     is built by columns in parallel.
      PROGRAM WING
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NC=22, NS=97, NP=NC*NS, LDA=2140)
      COMMON /GEOM/ XA(NP), YA(NP), XB(NP), YB(NP), XC(NP), YC(NP)
      COMMON /SYST/ AIC(LDA,NP), GAM(NP), IPVT(NP)
      XPOS(Y,F) = 0.45D0*ABS(Y) + F*(1.6D0 - 0.15D0*ABS(Y))
      DO 10 IS = 1, NS
      DO 10 IC = 1, NC
         K = (IS-1)*NC + IC
         YA(K) = -6.0D0 + 12.0D0*(IS-1)/NS
         YB(K) = -6.0D0 + 12.0D0*IS/NS
         YC(K) = 0.5D0*(YA(K) + YB(K))
         XA(K) = XPOS(YA(K), (IC-0.75D0)/NC)
         XB(K) = XPOS(YB(K), (IC-0.75D0)/NC)
         XC(K) = 0.5D0*(XPOS(YA(K), (IC-0.25D0)/NC)
     &                + XPOS(YB(K), (IC-0.25D0)/NC))
         GAM(K) = -(0.09D0 - 0.004D0*ABS(YC(K)) + 0.002D0*YC(K))
   10 CONTINUE
      CALL INFLU
      CALL DECOMP(LDA, NP, AIC, IPVT)
      CALL SOLVE(LDA, NP, AIC, GAM, IPVT)
      CL = 0.0D0
      BEND = 0.0D0
      PIV = 0.0D0
      DO 20 K = 1, NP
         CL = CL + ABS(GAM(K))*(YB(K) - YA(K))
         BEND = BEND + GAM(K)**2*(7.0D0 + YC(K))*XC(K)
         PIV = PIV + ABS(AIC(K,K))
   20 CONTINUE
      WRITE (6,'(ES20.12)') CL, BEND, PIV
      END

      SUBROUTINE INFLU
C     Downwash at control point I of a unit horseshoe vortex on panel J.
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NC=22, NS=97, NP=NC*NS, LDA=2140)
      PARAMETER (FOURPI=12.566370614359172D0)
      COMMON /GEOM/ XA(NP), YA(NP), XB(NP), YB(NP), XC(NP), YC(NP)
      COMMON /SYST/ AIC(LDA,NP), GAM(NP), IPVT(NP)
C$OMP PARALLEL DO PRIVATE(X1, Y1, X2, Y2, R1, R2, WB)
      DO 20 J = 1, NP
C$OMP SIMD PRIVATE(X1, Y1, X2, Y2, R1, R2, WB)
         DO 10 I = 1, NP
            X1 = XC(I) - XA(J)
            Y1 = YC(I) - YA(J)
            X2 = XC(I) - XB(J)
            Y2 = YC(I) - YB(J)
            R1 = SQRT(X1*X1 + Y1*Y1)
            R2 = SQRT(X2*X2 + Y2*Y2)
            WB = (X1*Y2-X2*Y1)*(R1+R2)/(R1*R2*(R1*R2+X1*X2+Y1*Y2))
            AIC(I,J) = (WB - (1+X1/R1)/Y1 + (1+X2/R2)/Y2)/FOURPI
   10    CONTINUE
   20 CONTINUE
      RETURN
      END

      SUBROUTINE DECOMP(LDA, N, A, IPVT)
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NB=32, JB=48, IB=512)
      DIMENSION A(LDA,N), IPVT(N)
      DO 200 K0 = 1, N, NB
         K1 = MIN(K0+NB-1, N)
         DO 60 K = K0, K1
            M = K
            BIG = ABS(A(K,K))
            DO 10 I = K+1, N
               IF (ABS(A(I,K)) .GT. BIG) THEN
                  M = I
                  BIG = ABS(A(I,K))
               END IF
   10       CONTINUE
            IPVT(K) = M
            IF (M .NE. K) THEN
               DO 20 J = 1, N
                  T = A(M,J)
                  A(M,J) = A(K,J)
                  A(K,J) = T
   20          CONTINUE
            END IF
            T = A(K,K)
            DO 30 I = K+1, N
               A(I,K) = A(I,K)/T
   30       CONTINUE
            DO 50 J = K+1, K1
               T = A(K,J)
               DO 40 I = K+1, N
                  A(I,J) = A(I,J) - A(I,K)*T
   40          CONTINUE
   50       CONTINUE
   60    CONTINUE
C        Columns remain only after a full panel; NB is a multiple of 4.
C$OMP PARALLEL DO SCHEDULE(DYNAMIC) PRIVATE(J1, J3, T)
         DO 190 J0 = K1+1, N, JB
            J1 = MIN(J0+JB-1, N)
            J3 = J1 - MOD(J1-J0+1, 3)
            DO 90 J = J0, J1
               DO 80 K = K0, K1
                  T = A(K,J)
                  DO 70 I = K+1, MERGE(K1, N, J .LE. J3)
                     A(I,J) = A(I,J) - A(I,K)*T
   70             CONTINUE
   80          CONTINUE
   90       CONTINUE
            DO 120 I0 = K1+1, N, IB
               DO 110 J = J0, J3, 3
                  DO 100 K = K0, K1, 4
                     CALL UPDATE(LDA, MIN(IB, N-I0+1), A(I0,K), A(K,J),
     &                           A(I0,J))
  100             CONTINUE
  110          CONTINUE
  120       CONTINUE
  190    CONTINUE
  200 CONTINUE
      RETURN
      END

      SUBROUTINE UPDATE(LDA, M, P, U, C)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION P(LDA,*), U(LDA,*), C(LDA,*), T(4,3)
      T = U(1:4,1:3)
C$OMP SIMD PRIVATE(P1, P2, P3, P4)
      DO 10 I = 1, M
         P1 = P(I,1)
         P2 = P(I,2)
         P3 = P(I,3)
         P4 = P(I,4)
         C(I,1) = C(I,1) - P1*T(1,1) - P2*T(2,1) - P3*T(3,1) - P4*T(4,1)
         C(I,2) = C(I,2) - P1*T(1,2) - P2*T(2,2) - P3*T(3,2) - P4*T(4,2)
         C(I,3) = C(I,3) - P1*T(1,3) - P2*T(2,3) - P3*T(3,3) - P4*T(4,3)
   10 CONTINUE
      RETURN
      END

      SUBROUTINE SOLVE(LDA, N, A, B, IPVT)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(LDA,N), B(N), IPVT(N)
      DO 10 K = 1, N
         T = B(IPVT(K))
         B(IPVT(K)) = B(K)
         B(K) = T
   10 CONTINUE
      DO 20 K = 1, N-1
      DO 20 I = K+1, N
         B(I) = B(I) - A(I,K)*B(K)
   20 CONTINUE
      DO 40 K = N, 1, -1
         B(K) = B(K)/A(K,K)
         DO 30 I = 1, K-1
            B(I) = B(I) - A(I,K)*B(K)
   30    CONTINUE
   40 CONTINUE
      RETURN
      END
