C     Absorption probabilities of a Markov chain: LU factorization of
C     I - Q with row pivoting, and one solve for each absorbing state.
      PROGRAM MARKOV
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (N=1370, NABS=470, LDA=1400)
      COMMON /CHAIN/ A(LDA,N), R(LDA,NABS), TOT(N), IPIV(N)
      DO 10 I = 1, N
         TOT(I) = 0.0D0
   10 CONTINUE
      DO 30 J = 1, N
         DO 20 I = 1, N
            A(I,J) = (1+MOD(7*I+3*J+I*J,31))/(4.0D0+IABS(I-J))
            TOT(I) = TOT(I) + A(I,J)
   20    CONTINUE
   30 CONTINUE
      DO 50 J = 1, NABS
         DO 40 I = 1, N
            R(I,J) = 1.0D-3*(1+MOD(5*I+I*J,19))
            TOT(I) = TOT(I) + R(I,J)
   40    CONTINUE
   50 CONTINUE
      DO 70 J = 1, N
         DO 60 I = 1, N
            A(I,J) = -A(I,J)/TOT(I)
   60    CONTINUE
         A(J,J) = A(J,J) + 1.0D0
   70 CONTINUE
      DO 80 J = 1, NABS
         DO 80 I = 1, N
            R(I,J) = R(I,J)/TOT(I)
   80 CONTINUE
      CALL DECOMP(N, A, LDA, IPIV)
      DO 90 J = 1, NABS
         CALL SUBST(N, A, LDA, IPIV, R(1,J))
   90 CONTINUE
      DET = 0.0D0
      CHK = 0.0D0
      DO 100 I = 1, N
         DET = DET + DLOG(DABS(A(I,I)))
  100 CONTINUE
      DO 110 J = 1, NABS
         DO 110 I = 1, N
            CHK = CHK + R(I,J)**2*(1+MOD(3*I+11*J,17))
  110 CONTINUE
      WRITE (*,'(ES20.12)') DET, CHK
      END

      SUBROUTINE DECOMP(N, A, LDA, IPIV)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*), IPIV(*)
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
            DO 40 I = K+1, N
               A(I,J) = A(I,J) - A(I,K)*A(K,J)
   40       CONTINUE
   50    CONTINUE
   60 CONTINUE
      RETURN
      END

      SUBROUTINE SUBST(N, A, LDA, IPIV, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*), IPIV(*), B(*)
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
