C     Source strengths on a ring of panels, by Gaussian elimination.
      PROGRAM PANELS
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (N=1600)
      COMMON /SYS/ A(N,N), B(N), X(N), Y(N)
      DO 10 I = 1, N
         T = 6.283185307179586D0*I/N
         X(I) = 2.0D0*COS(T)
         Y(I) = SIN(T) + 0.2D0*SIN(2.0D0*T)
         B(I) = 1.0D0 + 0.5D0*X(I)
   10 CONTINUE
      DO 30 J = 1, N
         DO 20 I = 1, N
            R2 = (X(I)-X(J))**2 + (Y(I)-Y(J))**2
            A(I,J) = (1.0D0 + 0.2D0*Y(J))/(N*(R2 + 0.05D0))
   20    CONTINUE
         A(J,J) = A(J,J) + 4.0D0
   30 CONTINUE
      CALL DECOMP(A, N, N)
      CALL SOLVE(A, N, N, B)
      S = 0.0D0
      D = 0.0D0
      DO 40 I = 1, N
         S = S + B(I)**2
         D = D + LOG(A(I,I))
   40 CONTINUE
      WRITE (*,'(2ES20.11)') S, D
      END

      SUBROUTINE SOLVE(A, LDA, N, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*), B(*)
      DO 20 K = 1, N-1
         DO 10 I = K+1, N
            B(I) = B(I) - A(I,K)*B(K)
   10    CONTINUE
   20 CONTINUE
      DO 40 K = N, 1, -1
         B(K) = B(K)/A(K,K)
         DO 30 I = 1, K-1
            B(I) = B(I) - A(I,K)*B(K)
   30    CONTINUE
   40 CONTINUE
      END

      SUBROUTINE DECOMP(A, LDA, N)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*)
      DO 40 K = 1, N-1
         P = 1.0D0/A(K,K)
         DO 10 I = K+1, N
            A(I,K) = A(I,K)*P
   10    CONTINUE
         DO 30 J = K+1, N
            T = A(K,J)
            DO 20 I = K+1, N
               A(I,J) = A(I,J) - T*A(I,K)
   20       CONTINUE
   30    CONTINUE
   40 CONTINUE
      END
