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
C$OMP PARALLEL DO SCHEDULE(STATIC,1)
      DO 90 J = 1, NABS, 120
         CALL SUBST(N, MIN(120,NABS-J+1), A, LDA, IPIV, R(1,J))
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
      PARAMETER (NB=72, JB=96)
C     The thread that updates the next panel also factors it.
      CALL PANEL(N, 1, MIN(NB,N), A, LDA, IPIV)
C$OMP PARALLEL PRIVATE(KE, J, NC)
      DO KK = 1, N, NB
         KE = MIN(KK+NB-1, N)
C$OMP DO SCHEDULE(DYNAMIC)
         DO JJ = KE+1, N, JB
            NC = MIN(JB, N-JJ+1)
            CALL SWAP(KK, KE, NC, IPIV, A(1,JJ), LDA)
            CALL TRI(.TRUE., KE-KK+1, NC, A(KK,KK), A(KK,JJ), LDA)
            CALL UPDATE(N-KE, NC, KE-KK+1, A(KE+1,KK), A(KK,JJ),
     &         A(KE+1,JJ), LDA)
            IF (JJ .EQ. KE+1)
     &         CALL PANEL(N, JJ, MIN(KE+NB,N), A, LDA, IPIV)
         END DO
      END DO
C$OMP DO SCHEDULE(STATIC,1)
      DO KK = 1, N-NB, NB
         CALL SWAP(KK+NB, N, NB, IPIV, A(1,KK), LDA)
      END DO
C$OMP END PARALLEL
      END

      SUBROUTINE PANEL(N, KK, KE, A, LDA, IPIV)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*), IPIV(*)
      DO K0 = KK, KE, 6
         K1 = MIN(K0+5, KE)
         DO K = K0, K1
            L = K
            T = DABS(A(K,K))
            DO I = K+1, N
               IF (DABS(A(I,K)) .GT. T) THEN
                  L = I
                  T = DABS(A(I,K))
               END IF
            END DO
            IPIV(K) = L
            CALL SWAP(K, K, KE-KK+1, IPIV, A(1,KK), LDA)
            T = A(K,K)
            A(K+1:N,K) = A(K+1:N,K)/T
            DO J = K+1, K1
               T = A(K,J)
C$OMP SIMD
               DO I = K+1, N
                  A(I,J) = A(I,J) - A(I,K)*T
               END DO
            END DO
         END DO
         IF (K1 .LT. KE) THEN
            CALL TRI(.TRUE., 6, KE-K1, A(K0,K0), A(K0,K1+1), LDA)
            CALL UPDATE(N-K1, KE-K1, 6, A(K1+1,K0), A(K0,K1+1),
     &         A(K1+1,K1+1), LDA)
         END IF
      END DO
      END

      SUBROUTINE SWAP(K0, K1, NC, IPIV, B, LD)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION B(LD,*), IPIV(*)
      DO K = K0, K1
         L = IPIV(K)
         IF (L .NE. K) THEN
            DO J = 1, NC
               T = B(K,J)
               B(K,J) = B(L,J)
               B(L,J) = T
            END DO
         END IF
      END DO
      END

      SUBROUTINE TRI(LOWER, M, NC, A, B, LD)
C     Substitution in a diagonal block, 32 columns side by side.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      LOGICAL LOWER
      DIMENSION A(LD,*), B(LD,*), T(32,72), S(32)
      DO J = 1, NC, 32
         NJ = MIN(32, NC-J+1)
         IF (NJ .LT. 32) T(:,1:M) = 0
         T(1:NJ,1:M) = TRANSPOSE(B(1:M,J:J+NJ-1))
         DO II = 1, M
            I = MERGE(II, M+1-II, LOWER)
            S = T(:,I)
            DO K = MERGE(1, I+1, LOWER), MERGE(I-1, M, LOWER)
C$OMP SIMD
               DO L = 1, 32
                  S(L) = S(L) - A(I,K)*T(L,K)
               END DO
            END DO
            IF (.NOT. LOWER) S = S/A(I,I)
            T(:,I) = S
         END DO
         B(1:M,J:J+NJ-1) = TRANSPOSE(T(1:NJ,1:M))
      END DO
      END

      SUBROUTINE UPDATE(M, NC, NK, A, B, C, LD)
C     C = C - A*B in register tiles of 32 by 6.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LD,*), B(LD,*), C(LD,*), P(32,72), Q(6,72,20), S(32,6)
      DO J = 1, NC, 6
         NJ = MIN(6, NC-J+1)
         IF (NJ .LT. 6) Q(:,1:NK,J/6+1) = 0
         Q(1:NJ,1:NK,J/6+1) = TRANSPOSE(B(1:NK,J:J+NJ-1))
      END DO
      DO I = 1, M, 32
         NI = MIN(32, M-I+1)
         IF (NI .EQ. 32) THEN
            P(:,1:NK) = A(I:I+31,1:NK)
         ELSE
            P(:,1:NK) = 0
            P(1:NI,1:NK) = A(I:M,1:NK)
         END IF
         DO J = 1, NC, 6
            NJ = MIN(6, NC-J+1)
            IF (NI .EQ. 32 .AND. NJ .EQ. 6) THEN
               CALL TILE(NK, P, Q(1,1,J/6+1), C(I,J), LD)
            ELSE
               S = 0
               CALL TILE(NK, P, Q(1,1,J/6+1), S, 32)
               C(I:I+NI-1,J:J+NJ-1) = C(I:I+NI-1,J:J+NJ-1)+S(1:NI,1:NJ)
            END IF
         END DO
      END DO
      END

      SUBROUTINE TILE(NK, P, Q, C, LD)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION P(32,*), Q(6,*), C(LD,*), S(32,6)
      S = 0
      DO K = 1, NK
C$OMP SIMD SIMDLEN(8)
         DO L = 1, 8
            S(L,1) = S(L,1) + P(L,K)*Q(1,K)
            S(L+8,1) = S(L+8,1) + P(L+8,K)*Q(1,K)
            S(L+16,1) = S(L+16,1) + P(L+16,K)*Q(1,K)
            S(L+24,1) = S(L+24,1) + P(L+24,K)*Q(1,K)
            S(L,2) = S(L,2) + P(L,K)*Q(2,K)
            S(L+8,2) = S(L+8,2) + P(L+8,K)*Q(2,K)
            S(L+16,2) = S(L+16,2) + P(L+16,K)*Q(2,K)
            S(L+24,2) = S(L+24,2) + P(L+24,K)*Q(2,K)
            S(L,3) = S(L,3) + P(L,K)*Q(3,K)
            S(L+8,3) = S(L+8,3) + P(L+8,K)*Q(3,K)
            S(L+16,3) = S(L+16,3) + P(L+16,K)*Q(3,K)
            S(L+24,3) = S(L+24,3) + P(L+24,K)*Q(3,K)
            S(L,4) = S(L,4) + P(L,K)*Q(4,K)
            S(L+8,4) = S(L+8,4) + P(L+8,K)*Q(4,K)
            S(L+16,4) = S(L+16,4) + P(L+16,K)*Q(4,K)
            S(L+24,4) = S(L+24,4) + P(L+24,K)*Q(4,K)
            S(L,5) = S(L,5) + P(L,K)*Q(5,K)
            S(L+8,5) = S(L+8,5) + P(L+8,K)*Q(5,K)
            S(L+16,5) = S(L+16,5) + P(L+16,K)*Q(5,K)
            S(L+24,5) = S(L+24,5) + P(L+24,K)*Q(5,K)
            S(L,6) = S(L,6) + P(L,K)*Q(6,K)
            S(L+8,6) = S(L+8,6) + P(L+8,K)*Q(6,K)
            S(L+16,6) = S(L+16,6) + P(L+16,K)*Q(6,K)
            S(L+24,6) = S(L+24,6) + P(L+24,K)*Q(6,K)
         END DO
      END DO
      DO J = 1, 6
C$OMP SIMD
         DO L = 1, 32
            C(L,J) = C(L,J) - S(L,J)
         END DO
      END DO
      END

      SUBROUTINE SUBST(N, NC, A, LDA, IPIV, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NB=72)
      DIMENSION A(LDA,*), IPIV(*), B(LDA,*)
      CALL SWAP(1, N, NC, IPIV, B, LDA)
      DO KK = 1, N, NB
         KE = MIN(KK+NB-1, N)
         CALL TRI(.TRUE., KE-KK+1, NC, A(KK,KK), B(KK,1), LDA)
         IF (KE .LT. N) CALL UPDATE(N-KE, NC, NB, A(KE+1,KK), B(KK,1),
     &      B(KE+1,1), LDA)
      END DO
      DO KE = N, 1, -NB
         KK = MAX(KE-NB+1, 1)
         CALL TRI(.FALSE., KE-KK+1, NC, A(KK,KK), B(KK,1), LDA)
         IF (KK .GT. 1) CALL UPDATE(KK-1, NC, NB, A(1,KK), B(KK,1),
     &      B, LDA)
      END DO
      END
