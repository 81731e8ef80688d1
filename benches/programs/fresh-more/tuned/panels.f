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
C$OMP PARALLEL DO PRIVATE(R2)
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

C     N must be a multiple of NB.
      SUBROUTINE DECOMP(A, LDA, N)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NB=64)
      DIMENSION A(LDA,*), W(32), UT(32,NB)
      ALLOCATABLE PL(:,:,:)
      ALLOCATE (PL(32,NB,N/32))
C$OMP PARALLEL PRIVATE(K0,K1,I,J,K,IB,JB,P,W,UT)
      DO K0 = 0, N-NB, NB
         K1 = K0 + NB
C$OMP SINGLE
         DO K = K0+1, K1-1
            P = 1.0D0/A(K,K)
            A(K+1:K1,K) = A(K+1:K1,K)*P
            DO J = K+1, K1
               P = A(K,J)
C$OMP SIMD
               DO I = K+1, K1
                  A(I,J) = A(I,J) - P*A(I,K)
               END DO
            END DO
         END DO
C$OMP END SINGLE
C$OMP DO
         DO IB = K1, N-32, 32
            DO J = 1, NB
               W = A(IB+1:IB+32,K0+J)
               DO K = 1, J-1
                  W = W - A(K0+K,K0+J)*PL(1:32,K,IB/32)
               END DO
               W = W*(1.0D0/A(K0+J,K0+J))
               PL(1:32,J,IB/32) = W
               A(IB+1:IB+32,K0+J) = W
            END DO
         END DO
C$OMP DO SCHEDULE(DYNAMIC)
         DO JB = K1, N-32, 32
            DO I = 1, NB
               W = A(K0+I,JB+1:JB+32)
               DO K = 1, I-1
                  W = W - A(K0+I,K0+K)*UT(:,K)
               END DO
               UT(:,I) = W
               A(K0+I,JB+1:JB+32) = W
            END DO
            DO J = 1, 32, 4
               DO IB = K1, N-32, 32
                  CALL KERN(A(IB+1,JB+J), LDA, PL(1,1,IB/32), UT(J,1))
               END DO
            END DO
         END DO
      END DO
C$OMP END PARALLEL
      END

      SUBROUTINE KERN(C, LDC, P, U)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION C(LDC,4), P(32,64), U(32,*)
      DIMENSION C1(32), C2(32), C3(32), C4(32)
      C1 = 0
      C2 = 0
      C3 = 0
      C4 = 0
      DO K = 1, 64
C$OMP SIMD
         DO I = 1, 32
            C1(I) = C1(I) + P(I,K)*U(1,K)
            C2(I) = C2(I) + P(I,K)*U(2,K)
            C3(I) = C3(I) + P(I,K)*U(3,K)
            C4(I) = C4(I) + P(I,K)*U(4,K)
         END DO
      END DO
      C(1:32,1) = C(1:32,1) - C1
      C(1:32,2) = C(1:32,2) - C2
      C(1:32,3) = C(1:32,3) - C3
      C(1:32,4) = C(1:32,4) - C4
      END
