C     Cholesky factor U'U of a kriging covariance matrix, and log det.
      PROGRAM COVCHL
      INTEGER N, LDA
      PARAMETER (N = 1650, LDA = 1651)
      DOUBLE PRECISION A(LDA,N), X(N), Y(N), D2, DETL, SU
      INTEGER I, J, INFO
      SAVE A
      DO 10 I = 1, N
         X(I) = DBLE(MOD(37*I, 211)) / 21.0D0
         Y(I) = DBLE(MOD(59*I, 223)) / 22.0D0
   10 CONTINUE
      DO 30 J = 1, N
         DO 20 I = 1, J
            D2 = (X(I) - X(J))**2 + (Y(I) - Y(J))**2
            A(I,J) = 1.0D0 / (1.0D0 + D2)
   20    CONTINUE
         A(J,J) = A(J,J) + 0.5D0
   30 CONTINUE
      CALL FACTOR(A, LDA, N, INFO)
      IF (INFO .NE. 0) STOP 1
      DETL = 0.0D0
      SU = 0.0D0
      DO 50 J = 1, N
         DETL = DETL + 2.0D0 * LOG(A(J,J))
         DO 40 I = 1, J
            SU = SU + ABS(A(I,J))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,'(3ES22.13)') DETL, SU, A(N,N)
      END
C
      SUBROUTINE FACTOR(A, LDA, N, INFO)
      INTEGER LDA, N, INFO
      DOUBLE PRECISION A(LDA,*), S, T
      INTEGER I, J, K
      DO 30 J = 1, N
         INFO = J
         S = 0.0D0
         DO 20 K = 1, J - 1
            T = A(K,J)
            DO 10 I = 1, K - 1
               T = T - A(I,K) * A(I,J)
   10       CONTINUE
            T = T / A(K,K)
            A(K,J) = T
            S = S + T * T
   20    CONTINUE
         S = A(J,J) - S
         IF (S .LE. 0.0D0) RETURN
         A(J,J) = SQRT(S)
   30 CONTINUE
      INFO = 0
      END
