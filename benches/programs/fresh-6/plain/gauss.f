C     Gaussian elimination with partial pivoting on a dense system:
C     the determinant and the solution for one right-hand side.
      PROGRAM GAUSS
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      COMMON /SYSTEM/ A(NMAX,NMAX), B(NMAX), IPIV(NMAX), N
      N = 2187
      CALL SETUP
      CALL DECOMP
      CALL SUBST
      DETLOG = 0.D0
      SUMX = 0.D0
      SUMLU = 0.D0
      DO 20 J = 1, N
         DETLOG = DETLOG + DLOG(DABS(A(J,J)))
         SUMX = SUMX + B(J)**2*(1+MOD(J,13))
         DO 10 I = 1, N
            SUMLU = SUMLU + DABS(A(I,J))*(1+MOD(I+3*J,8))
   10    CONTINUE
   20 CONTINUE
      WRITE (6,900) DETLOG, SUMX, SUMLU
  900 FORMAT (ES20.12)
      END

      SUBROUTINE SETUP
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      COMMON /SYSTEM/ A(NMAX,NMAX), B(NMAX), IPIV(NMAX), N
      DO 10 I = 1, N
         B(I) = 1.D0 + 0.1D0*MOD(I,11)
   10 CONTINUE
      DO 30 J = 1, N
         DO 20 I = 1, N
            A(I,J) = MOD(I*I+31*I*J+17*J*J,4093)/4093.D0 - 0.5D0
   20    CONTINUE
         I = MOD(7*J,N) + 1
         A(I,J) = A(I,J) + 40.D0
   30 CONTINUE
      RETURN
      END

      SUBROUTINE DECOMP
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      COMMON /SYSTEM/ A(NMAX,NMAX), B(NMAX), IPIV(NMAX), N
      DO 60 K = 1, N
         L = K
         DO 10 I = K+1, N
            IF (DABS(A(I,K)) .GT. DABS(A(L,K))) L = I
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
               A(I,J) = A(I,J) - A(I,K)*T
   40       CONTINUE
   50    CONTINUE
   60 CONTINUE
      RETURN
      END

      SUBROUTINE SUBST
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      COMMON /SYSTEM/ A(NMAX,NMAX), B(NMAX), IPIV(NMAX), N
      DO 10 K = 1, N
         T = B(K)
         B(K) = B(IPIV(K))
         B(IPIV(K)) = T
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
