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
C$OMP PARALLEL DO PRIVATE(I,D2) SCHEDULE(STATIC,16)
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
      INTEGER LDA, N, INFO, NB
      PARAMETER (NB = 64)
      DOUBLE PRECISION A(LDA,*), S, T, C(16,8)
      DOUBLE PRECISION, ALLOCATABLE :: P(:,:,:)
      ALLOCATE (P(16,NB,N/16+1))
      INFO = 0
      DO K0 = 0, N - 1, NB
         K1 = MIN(N, K0 + NB)
         DO J = K0 + 1, K1
            S = 0.0D0
            DO K = K0 + 1, J - 1
               T = A(K,J)
               DO I = K0 + 1, K - 1
                  T = T - A(I,K) * A(I,J)
               END DO
               T = T / A(K,K)
               A(K,J) = T
               S = S + T * T
            END DO
            S = A(J,J) - S
            IF (S .LE. 0.0D0) THEN
               INFO = J
               RETURN
            END IF
            A(J,J) = SQRT(S)
         END DO
         NP = (N - K1 + 15) / 16
C$OMP PARALLEL PRIVATE(I,J,K,J0,I0,IB,JB,JH,M,T,C)
C$OMP DO
         DO JB = 1, NP
            J0 = K1 + 16*(JB-1)
            M = MIN(16, N - J0)
            IF (M .LT. 16) P(:,:,JB) = 0.0D0
            DO J = 1, M
               P(J,:,JB) = A(K0+1:K1,J0+J)
            END DO
            CALL SOLVE(A(K0+1,K0+1), LDA, P(1,1,JB))
            DO J = 1, M
               A(K0+1:K1,J0+J) = P(J,:,JB)
            END DO
         END DO
C$OMP DO SCHEDULE(DYNAMIC)
         DO JB = NP, 1, -1
            DO IB = 1, JB
               I0 = K1 + 16*(IB-1)
               DO JH = 0, 8, 8
                  J0 = K1 + 16*(JB-1) + JH
                  IF (IB .LT. JB .AND. J0 + 8 .LE. N) THEN
                     CALL KERN(P(1,1,IB), P(JH+1,1,JB),
     &                         A(I0+1,J0+1), LDA)
                  ELSE
                     C = 0.0D0
                     CALL KERN(P(1,1,IB), P(JH+1,1,JB), C, 16)
                     DO J = 1, MIN(8, N - J0)
                        DO I = 1, MIN(16, J0 + J - I0)
                           A(I0+I,J0+J) = A(I0+I,J0+J) + C(I,J)
                        END DO
                     END DO
                  END IF
               END DO
            END DO
         END DO
C$OMP END PARALLEL
      END DO
      END
C
      SUBROUTINE SOLVE(U, LDA, P)
      DOUBLE PRECISION U(LDA,*), P(16,64)
      DO K = 1, 64
         P(:,K) = P(:,K) / U(K,K)
         DO L = K + 1, 64
C$OMP SIMD
            DO J = 1, 16
               P(J,L) = P(J,L) - U(K,L) * P(J,K)
            END DO
         END DO
      END DO
      END
C
      SUBROUTINE KERN(P, Q, C, LDC)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION P(16,*), Q(16,*), C(LDC,*)
C$OMP SIMD SIMDLEN(8)
      DO I = 1, 8
         S1 = 0.0D0
         T1 = 0.0D0
         S2 = 0.0D0
         T2 = 0.0D0
         S3 = 0.0D0
         T3 = 0.0D0
         S4 = 0.0D0
         T4 = 0.0D0
         S5 = 0.0D0
         T5 = 0.0D0
         S6 = 0.0D0
         T6 = 0.0D0
         S7 = 0.0D0
         T7 = 0.0D0
         S8 = 0.0D0
         T8 = 0.0D0
         DO K = 1, 64
            S1 = S1 + P(I,K) * Q(1,K)
            T1 = T1 + P(I+8,K) * Q(1,K)
            S2 = S2 + P(I,K) * Q(2,K)
            T2 = T2 + P(I+8,K) * Q(2,K)
            S3 = S3 + P(I,K) * Q(3,K)
            T3 = T3 + P(I+8,K) * Q(3,K)
            S4 = S4 + P(I,K) * Q(4,K)
            T4 = T4 + P(I+8,K) * Q(4,K)
            S5 = S5 + P(I,K) * Q(5,K)
            T5 = T5 + P(I+8,K) * Q(5,K)
            S6 = S6 + P(I,K) * Q(6,K)
            T6 = T6 + P(I+8,K) * Q(6,K)
            S7 = S7 + P(I,K) * Q(7,K)
            T7 = T7 + P(I+8,K) * Q(7,K)
            S8 = S8 + P(I,K) * Q(8,K)
            T8 = T8 + P(I+8,K) * Q(8,K)
         END DO
         C(I,1) = C(I,1) - S1
         C(I+8,1) = C(I+8,1) - T1
         C(I,2) = C(I,2) - S2
         C(I+8,2) = C(I+8,2) - T2
         C(I,3) = C(I,3) - S3
         C(I+8,3) = C(I+8,3) - T3
         C(I,4) = C(I,4) - S4
         C(I+8,4) = C(I+8,4) - T4
         C(I,5) = C(I,5) - S5
         C(I+8,5) = C(I+8,5) - T5
         C(I,6) = C(I,6) - S6
         C(I+8,6) = C(I+8,6) - T6
         C(I,7) = C(I,7) - S7
         C(I+8,7) = C(I+8,7) - T7
         C(I,8) = C(I,8) - S8
         C(I+8,8) = C(I+8,8) - T8
      END DO
      END
