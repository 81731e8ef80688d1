C     Least-squares calibration of a strain-gauge array by Householder
C     QR factorisation and back substitution.
      PROGRAM CALIB
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=2100, N=1150)
      COMMON /SYSTEM/ A(M,N+1), RDIAG(N), X(N)
      DO 20 J = 1, N
         DO 10 I = 1, M
            A(I,J) = MOD(I*J+13*I+7*J, 211)/211.0D0 - 0.5D0
   10    CONTINUE
         A(J,J) = A(J,J) + 25.0D0
   20 CONTINUE
      DO 30 I = 1, M
         A(I,N+1) = 2.0D0 + SIN(0.013D0*I)
   30 CONTINUE
      CALL HOUSE(A, M, M, N, RDIAG)
      DO 50 I = N, 1, -1
         S = A(I,N+1)
         DO 40 J = I+1, N
            S = S - A(I,J)*X(J)
   40    CONTINUE
         X(I) = S/RDIAG(I)
   50 CONTINUE
      DETLOG = 0.0D0
      DO 60 J = 1, N
         DETLOG = DETLOG + LOG(ABS(RDIAG(J)))
   60 CONTINUE
      WRITE (*,'(ES20.12)') DETLOG, PROD(N,X,X),
     &   PROD(M-N,A(N+1,N+1),A(N+1,N+1))
      END

      SUBROUTINE HOUSE(A, LDA, M, N, RDIAG)
C     Column N+1 holds the readings and is transformed with the rest.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,N+1), RDIAG(N)
      DO 40 K = 1, N
         ANORM = SIGN(SQRT(PROD(M-K+1,A(K,K),A(K,K))), A(K,K))
         DO 10 I = K, M
            A(I,K) = A(I,K)/ANORM
   10    CONTINUE
         A(K,K) = A(K,K) + 1.0D0
         DO 30 J = K+1, N+1
            T = -PROD(M-K+1,A(K,K),A(K,J))/A(K,K)
            DO 20 I = K, M
               A(I,J) = A(I,J) + T*A(I,K)
   20       CONTINUE
   30    CONTINUE
         RDIAG(K) = -ANORM
   40 CONTINUE
      END

      DOUBLE PRECISION FUNCTION PROD(N, X, Y)
      DOUBLE PRECISION X(*), Y(*), S
      S = 0.0D0
      DO 10 I = 1, N
         S = S + X(I)*Y(I)
   10 CONTINUE
      PROD = S
      END
