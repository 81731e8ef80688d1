C     Gaussian elimination without pivoting, row by row.
      PROGRAM GAUSS
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (N=1100)
      COMMON /SYS/ A(N,N)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 A(I,J) = 1.0D0/(1+IABS(I-J)) + MERGE(N, 0, I .EQ. J)
      DO 40 K = 1, N-1
         DO 30 I = K+1, N
            F = A(I,K)/A(K,K)
            A(I,K) = F
            DO 20 J = K+1, N
               A(I,J) = A(I,J) - F*A(K,J)
   20       CONTINUE
   30    CONTINUE
   40 CONTINUE
      CHK = 0
      DO 50 J = 1, N
      DO 50 I = 1, N
   50 CHK = CHK + DABS(A(I,J))*MOD(I+2*J,7)
      WRITE (*,'(ES20.12)') CHK
      END
