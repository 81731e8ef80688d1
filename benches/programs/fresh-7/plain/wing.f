C     Vortex-lattice loading of a swept, tapered wing. The influence
C     matrix is factored by Gaussian elimination with partial pivoting.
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
      DO 20 I = 1, NP
         DO 10 J = 1, NP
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
      DIMENSION A(LDA,N), IPVT(N)
      DO 60 K = 1, N
         M = K
         DO 10 I = K+1, N
            IF (ABS(A(I,K)) .GT. ABS(A(M,K))) M = I
   10    CONTINUE
         IPVT(K) = M
         IF (M .NE. K) THEN
            DO 20 J = 1, N
               T = A(M,J)
               A(M,J) = A(K,J)
               A(K,J) = T
   20       CONTINUE
         END IF
         DO 30 I = K+1, N
            A(I,K) = A(I,K)/A(K,K)
   30    CONTINUE
         DO 50 J = K+1, N
            T = A(K,J)
            DO 40 I = K+1, N
               A(I,J) = A(I,J) - A(I,K)*T
   40       CONTINUE
   50    CONTINUE
   60 CONTINUE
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
