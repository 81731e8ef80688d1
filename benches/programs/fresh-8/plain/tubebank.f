C     Potential flow through a bank of elliptic tubes by source panels.
C     The dense system is solved by elimination with partial pivoting.
      PROGRAM TUBES
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NTUBE=21, NPAN=94, N=NTUBE*NPAN, LDA=N+1, NANG=6)
      PARAMETER (PI=3.141592653589793D0)
      COMMON /GEOM/ X(N), Y(N), EX(N), EY(N), DS(N), CURV(N)
      COMMON /SYST/ A(LDA,N), SIG(N,NANG), IPIV(N)
      K = 0
      DO 20 IT = 0, NTUBE-1
         RA = 1.0D0 + 0.05D0*MOD(IT,4)
         RB = 0.6D0 + 0.04D0*MOD(IT,5)
         DO 10 IP = 1, NPAN
            K = K + 1
            T = 2*PI*(IP-0.5D0)/NPAN
            G = SQRT((RA*SIN(T))**2 + (RB*COS(T))**2)
            X(K) = 3.0D0*(IT/3) + RA*COS(T)
            Y(K) = 2.2D0*MOD(IT,3) + 1.1D0*MOD(IT/3,2) + RB*SIN(T)
            EX(K) = RB*COS(T)/G
            EY(K) = RA*SIN(T)/G
            DS(K) = 2*PI*G/NPAN
            CURV(K) = RA*RB/G**3
   10    CONTINUE
   20 CONTINUE
      DO 40 J = 1, N
         DO 30 I = 1, N
            DX = X(I) - X(J)
            DY = Y(I) - Y(J)
            A(I,J) = DS(J)*(DX*EX(I) + DY*EY(I))
     &             / (2*PI*(DX*DX + DY*DY + 1.0D-30))
   30    CONTINUE
         A(J,J) = 0.5D0 + CURV(J)*DS(J)/(4*PI)
   40 CONTINUE
      CALL DECOMP(A, LDA, N, IPIV)
      SSIG = 0.0D0
      SVEL = 0.0D0
      DO 80 M = 1, NANG
         UX = COS(0.15D0*M)
         UY = SIN(0.15D0*M)
         DO 50 I = 1, N
            SIG(I,M) = -UX*EX(I) - UY*EY(I)
   50    CONTINUE
         CALL SOLVE(A, LDA, N, IPIV, SIG(1,M))
         DO 70 I = 1, N
            VT = UY*EX(I) - UX*EY(I)
            DO 60 J = 1, N
               DX = X(I) - X(J)
               DY = Y(I) - Y(J)
               VT = VT + SIG(J,M)*DS(J)*(DY*EX(I) - DX*EY(I))
     &            / (2*PI*(DX*DX + DY*DY + 1.0D-30))
   60       CONTINUE
            SSIG = SSIG + SIG(I,M)**2*(1+MOD(7*I+M,19))
            SVEL = SVEL + VT*VT*DS(I)
   70    CONTINUE
   80 CONTINUE
      WRITE (6,'(ES20.12)') SSIG, SVEL
      END

      SUBROUTINE DECOMP(A, LDA, N, IPIV)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(LDA,N), IPIV(N)
      DO 60 K = 1, N
         L = K
         DO 10 I = K+1, N
            IF (ABS(A(I,K)) .GT. ABS(A(L,K))) L = I
   10    CONTINUE
         IPIV(K) = L
         IF (L .NE. K) THEN
            DO 20 J = 1, N
               T = A(K,J)
               A(K,J) = A(L,J)
               A(L,J) = T
   20       CONTINUE
         END IF
         DO 30 I = K+1, N
            A(I,K) = A(I,K)/A(K,K)
   30    CONTINUE
         DO 50 J = K+1, N
            T = A(K,J)
            DO 40 I = K+1, N
               A(I,J) = A(I,J) - T*A(I,K)
   40       CONTINUE
   50    CONTINUE
   60 CONTINUE
      RETURN
      END

      SUBROUTINE SOLVE(A, LDA, N, IPIV, B)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(LDA,N), IPIV(N), B(N)
      DO 10 K = 1, N
         T = B(IPIV(K))
         B(IPIV(K)) = B(K)
         B(K) = T
   10 CONTINUE
      DO 30 K = 1, N-1
         DO 20 I = K+1, N
            B(I) = B(I) - A(I,K)*B(K)
   20    CONTINUE
   30 CONTINUE
      DO 50 K = N, 1, -1
         B(K) = B(K)/A(K,K)
         DO 40 I = 1, K-1
            B(I) = B(I) - A(I,K)*B(K)
   40    CONTINUE
   50 CONTINUE
      RETURN
      END
