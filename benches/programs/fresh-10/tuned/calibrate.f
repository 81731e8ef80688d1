C     Least-squares calibration of a strain-gauge array by Householder
C     QR factorisation and back substitution.
C     Tuned: reflectors in panels, 4 columns jammed, SIMD sums, threads.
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
      PARAMETER (NB=16)
      DO 90 KK = 1, N, NB
      KE = MIN(KK+NB-1, N)
      JE = KE + MOD(N+1-KE, 4)
      DO 40 K = KK, KE
         ANORM = SIGN(SQRT(PROD(M-K+1,A(K,K),A(K,K))), A(K,K))
         DO 10 I = K, M
            A(I,K) = A(I,K)/ANORM
   10    CONTINUE
         A(K,K) = A(K,K) + 1.0D0
         DO 30 J = K+1, JE
            T = -PROD(M-K+1,A(K,K),A(K,J))/A(K,K)
            DO 20 I = K, M
               A(I,J) = A(I,J) + T*A(I,K)
   20       CONTINUE
   30    CONTINUE
         RDIAG(K) = -ANORM
   40 CONTINUE
C$OMP PARALLEL DO PRIVATE(T1,T2,T3,T4)
      DO 80 J = JE+1, N+1, 4
         DO 70 K = KK, KE
            T1 = 0.0D0
            T2 = 0.0D0
            T3 = 0.0D0
            T4 = 0.0D0
C$OMP SIMD REDUCTION(+:T1,T2,T3,T4)
            DO 50 I = K, M
               T1 = T1 + A(I,K)*A(I,J)
               T2 = T2 + A(I,K)*A(I,J+1)
               T3 = T3 + A(I,K)*A(I,J+2)
               T4 = T4 + A(I,K)*A(I,J+3)
   50       CONTINUE
            T1 = -T1/A(K,K)
            T2 = -T2/A(K,K)
            T3 = -T3/A(K,K)
            T4 = -T4/A(K,K)
C$OMP SIMD PRIVATE(V)
            DO 60 I = K, M
               V = A(I,K)
               A(I,J) = A(I,J) + T1*V
               A(I,J+1) = A(I,J+1) + T2*V
               A(I,J+2) = A(I,J+2) + T3*V
               A(I,J+3) = A(I,J+3) + T4*V
   60       CONTINUE
   70    CONTINUE
   80 CONTINUE
   90 CONTINUE
      END

      DOUBLE PRECISION FUNCTION PROD(N, X, Y)
      DOUBLE PRECISION X(*), Y(*), S
      S = 0.0D0
C$OMP SIMD REDUCTION(+:S)
      DO 10 I = 1, N
         S = S + X(I)*Y(I)
   10 CONTINUE
      PROD = S
      END
