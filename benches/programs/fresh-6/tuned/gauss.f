C     Gaussian elimination with partial pivoting on a dense system:
C     the determinant and the solution for one right-hand side.
C     Tuned: elimination in panels, with the row exchanges and updates
C     of the other columns delayed; the multipliers are packed and the
C     update runs in parallel on register tiles.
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
      PARAMETER (NB=48)
      DIMENSION P(32,NB,NMAX/32+1)
      SAVE P
C$OMP PARALLEL PRIVATE(K0, K1, NT, L, T, J1, I1)
      DO K0 = 1, N, NB
         K1 = MIN(K0+NB-1, N)
         NT = (N-K1)/32
C$OMP SINGLE
         DO K = K0, K1
            CALL UPCOL(K, K0, K-1)
            L = K
            T = DABS(A(K,K))
            DO I = K+1, N
               IF (DABS(A(I,K)) .GT. T) THEN
                  L = I
                  T = DABS(A(I,K))
               END IF
            END DO
            IPIV(K) = L
            DO J = K0, K
               T = A(K,J)
               A(K,J) = A(L,J)
               A(L,J) = T
            END DO
            T = A(K,K)
            DO I = K+1, N
               A(I,K) = A(I,K)/T
            END DO
         END DO
C$OMP END SINGLE
C$OMP DO
         DO IT = 1, NT
            DO K = 1, NB
               DO I = 1, 32
                  P(I,K,IT) = A(K1+32*(IT-1)+I,K0+K-1)
               END DO
            END DO
         END DO
C$OMP DO SCHEDULE(DYNAMIC,8)
         DO J0 = K1+1, N, 4
            J1 = MIN(J0+3, N)
            IF (J1 .LT. J0+3) THEN
               DO J = J0, J1
                  CALL UPCOL(J, K0, K1)
               END DO
            ELSE
               DO K = K0, K1
                  L = IPIV(K)
                  DO J = J0, J0+3
                     T = A(K,J)
                     A(K,J) = A(L,J)
                     A(L,J) = T
                  END DO
               END DO
               DO K = K0, K1
                  DO J = J0, J0+3
                     T = A(K,J)
C$OMP SIMD
                     DO I = K+1, K1
                        A(I,J) = A(I,J) - A(I,K)*T
                     END DO
                  END DO
               END DO
               CALL TILES(NT, NB, P, A(K0,J0), A(K1+1,J0))
               I1 = K1 + 32*NT + 1
               DO K = K0, K1
                  DO J = J0, J0+3
                     T = A(K,J)
C$OMP SIMD
                     DO I = I1, N
                        A(I,J) = A(I,J) - A(I,K)*T
                     END DO
                  END DO
               END DO
            END IF
         END DO
      END DO
C$OMP DO SCHEDULE(DYNAMIC,16)
      DO J = 1, N
         DO K = ((J-1)/NB+1)*NB+1, N
            L = IPIV(K)
            T = A(K,J)
            A(K,J) = A(L,J)
            A(L,J) = T
         END DO
      END DO
C$OMP END PARALLEL
      RETURN
      END

      SUBROUTINE UPCOL(J, K0, K1)
C     Applies elimination steps K0 to K1 to column J.
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      COMMON /SYSTEM/ A(NMAX,NMAX), B(NMAX), IPIV(NMAX), N
      DO K = K0, K1
         T = A(K,J)
         A(K,J) = A(IPIV(K),J)
         A(IPIV(K),J) = T
      END DO
      DO K = K0, K1
         T = A(K,J)
C$OMP SIMD
         DO I = K+1, N
            A(I,J) = A(I,J) - A(I,K)*T
         END DO
      END DO
      RETURN
      END

      SUBROUTINE TILES(NT, NB, P, U, C)
C     Subtracts P times U from four columns of C, 32 rows at a time.
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NMAX=2210)
      DIMENSION P(32,NB,*), U(NMAX,*), C(NMAX,*)
      DO IT = 1, NT
         I0 = 32*(IT-1)
         BLOCK
         REAL*8 S(8,4,4)
         S(:,1,1) = C(I0+1:I0+8,1)
         S(:,2,1) = C(I0+9:I0+16,1)
         S(:,3,1) = C(I0+17:I0+24,1)
         S(:,4,1) = C(I0+25:I0+32,1)
         S(:,1,2) = C(I0+1:I0+8,2)
         S(:,2,2) = C(I0+9:I0+16,2)
         S(:,3,2) = C(I0+17:I0+24,2)
         S(:,4,2) = C(I0+25:I0+32,2)
         S(:,1,3) = C(I0+1:I0+8,3)
         S(:,2,3) = C(I0+9:I0+16,3)
         S(:,3,3) = C(I0+17:I0+24,3)
         S(:,4,3) = C(I0+25:I0+32,3)
         S(:,1,4) = C(I0+1:I0+8,4)
         S(:,2,4) = C(I0+9:I0+16,4)
         S(:,3,4) = C(I0+17:I0+24,4)
         S(:,4,4) = C(I0+25:I0+32,4)
         DO K = 1, NB
C$OMP SIMD
            DO I = 1, 8
               S(I,1,1) = S(I,1,1) - P(I,K,IT)*U(K,1)
               S(I,2,1) = S(I,2,1) - P(I+8,K,IT)*U(K,1)
               S(I,3,1) = S(I,3,1) - P(I+16,K,IT)*U(K,1)
               S(I,4,1) = S(I,4,1) - P(I+24,K,IT)*U(K,1)
               S(I,1,2) = S(I,1,2) - P(I,K,IT)*U(K,2)
               S(I,2,2) = S(I,2,2) - P(I+8,K,IT)*U(K,2)
               S(I,3,2) = S(I,3,2) - P(I+16,K,IT)*U(K,2)
               S(I,4,2) = S(I,4,2) - P(I+24,K,IT)*U(K,2)
               S(I,1,3) = S(I,1,3) - P(I,K,IT)*U(K,3)
               S(I,2,3) = S(I,2,3) - P(I+8,K,IT)*U(K,3)
               S(I,3,3) = S(I,3,3) - P(I+16,K,IT)*U(K,3)
               S(I,4,3) = S(I,4,3) - P(I+24,K,IT)*U(K,3)
               S(I,1,4) = S(I,1,4) - P(I,K,IT)*U(K,4)
               S(I,2,4) = S(I,2,4) - P(I+8,K,IT)*U(K,4)
               S(I,3,4) = S(I,3,4) - P(I+16,K,IT)*U(K,4)
               S(I,4,4) = S(I,4,4) - P(I+24,K,IT)*U(K,4)
            END DO
         END DO
         C(I0+1:I0+8,1) = S(:,1,1)
         C(I0+9:I0+16,1) = S(:,2,1)
         C(I0+17:I0+24,1) = S(:,3,1)
         C(I0+25:I0+32,1) = S(:,4,1)
         C(I0+1:I0+8,2) = S(:,1,2)
         C(I0+9:I0+16,2) = S(:,2,2)
         C(I0+17:I0+24,2) = S(:,3,2)
         C(I0+25:I0+32,2) = S(:,4,2)
         C(I0+1:I0+8,3) = S(:,1,3)
         C(I0+9:I0+16,3) = S(:,2,3)
         C(I0+17:I0+24,3) = S(:,3,3)
         C(I0+25:I0+32,3) = S(:,4,3)
         C(I0+1:I0+8,4) = S(:,1,4)
         C(I0+9:I0+16,4) = S(:,2,4)
         C(I0+17:I0+24,4) = S(:,3,4)
         C(I0+25:I0+32,4) = S(:,4,4)
         END BLOCK
      END DO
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
