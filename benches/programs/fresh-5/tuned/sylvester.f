C     Solution of the Sylvester equation A X + X B = C with upper
C     triangular A and B, as in the method of Bartels and Stewart.
      PROGRAM SYLV
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=730, N=700, LD=M+3)
      COMMON /MATS/ A(LD,M), B(LD,N), C(LD,N)
      DO 20 J = 1, M
         DO 10 I = 1, J-1
            A(I,J) = -(1+MOD(3*I+7*J,19))/(15.0D0*M)
   10    CONTINUE
         A(J,J) = 1.5D0 + 0.1D0*MOD(J,7)
   20 CONTINUE
      DO 50 J = 1, N
         DO 30 I = 1, J-1
            B(I,J) = -(1+MOD(I*J,23))/(20.0D0*N)
   30    CONTINUE
         B(J,J) = 1.0D0 + 0.2D0*MOD(J,5)
         DO 40 I = 1, M
            C(I,J) = 1.0D0 + 0.1D0*MOD(5*I+13*J,31)
   40    CONTINUE
   50 CONTINUE
C     The lower triangles of A and B are never referenced.
      CALL TRSYL(M, N, A, LD, B, LD, C, LD)
      CHK = 0.0D0
      DO 70 J = 1, N
         DO 60 I = 1, M
            CHK = CHK + C(I,J)*(1+MOD(I+3*J,17))
   60    CONTINUE
   70 CONTINUE
      WRITE (*,'(ES20.12)') CHK, C(1,N)
      END

      SUBROUTINE TRSYL(M, N, A, LDA, B, LDB, C, LDC)
C     X overwrites C in tiles, pipelined over panels of columns. Strips
C     of rows of A and X are kept packed in AP and XP.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (MB=32, NB=48)
      DIMENSION A(LDA,*), B(LDB,*), C(LDC,*), T(MB,6), D(MB), AD(MB)
      ALLOCATABLE AP(:,:,:), XP(:,:,:)
      MT = (M+MB-1)/MB
      ALLOCATE (AP(MB,M,MT), XP(MB,N,MT))
C$OMP PARALLEL PRIVATE(I0, MI, NJ, T, D, AD, S)
C$OMP DO SCHEDULE(STATIC,1)
      DO IT = 1, MT
         I0 = (MT-IT)*MB
         DO K = I0+1, M
            DO I = 1, MB
               AP(I,K,IT) = 0.0D0
               IF (I0+I .LT. K) AP(I,K,IT) = A(I0+I,K)
            END DO
         END DO
      END DO
C$OMP DO ORDERED(2) SCHEDULE(STATIC,1)
      DO JT = 0, (N-1)/NB
         DO IT = 1, MT
C$OMP ORDERED DEPEND(SINK:JT-1,IT)
            I0 = (MT-IT)*MB
            MI = MIN(MB, M-I0)
            AD = 1.0D0
            DO I = 1, MI
               AD(I) = A(I0+I,I0+I)
            END DO
            DO J = JT*NB+1, MIN(JT*NB+NB,N), 6
               NJ = MIN(6, N-J+1)
               T = 0.0D0
               T(1:MI,1:NJ) = C(I0+1:I0+MI,J:J+NJ-1)
               IF (IT .GT. 1) CALL UPDATE(M-I0-MB, NJ,
     &            AP(1,I0+MB+1,IT), C(I0+MB+1,J), LDC, T)
               CALL UPDATE(J-1, NJ, XP(1,1,IT), B(1,J), LDB, T)
               DO L = 1, NJ
                  D = 1.0D0/(AD + B(J+L-1,J+L-1))
                  DO K = MI, 2, -1
                     S = T(K,L)*D(K)
                     T(:,L) = T(:,L) - AP(:,I0+K,IT)*S
                  END DO
                  T(:,L) = T(:,L)*D
                  DO K = L+1, NJ
                     T(:,K) = T(:,K) - T(:,L)*B(J+L-1,J+K-1)
                  END DO
                  XP(:,J+L-1,IT) = T(:,L)
                  C(I0+1:I0+MI,J+L-1) = T(1:MI,L)
               END DO
            END DO
C$OMP ORDERED DEPEND(SOURCE)
         END DO
      END DO
C$OMP END PARALLEL
      END

      SUBROUTINE UPDATE(NK, NJ, P, Q, LDQ, T)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION P(32,*), Q(LDQ,*), T(32,6), S(32,6)
      J1 = MIN(1,NJ)
      J2 = MIN(2,NJ)
      J3 = MIN(3,NJ)
      J4 = MIN(4,NJ)
      J5 = MIN(5,NJ)
      J6 = MIN(6,NJ)
      S = 0.0D0
      DO K = 1, NK
C$OMP SIMD
         DO I = 1, 8
            S(I,1) = S(I,1) + P(I,K)*Q(K,J1)
            S(I+8,1) = S(I+8,1) + P(I+8,K)*Q(K,J1)
            S(I+16,1) = S(I+16,1) + P(I+16,K)*Q(K,J1)
            S(I+24,1) = S(I+24,1) + P(I+24,K)*Q(K,J1)
            S(I,2) = S(I,2) + P(I,K)*Q(K,J2)
            S(I+8,2) = S(I+8,2) + P(I+8,K)*Q(K,J2)
            S(I+16,2) = S(I+16,2) + P(I+16,K)*Q(K,J2)
            S(I+24,2) = S(I+24,2) + P(I+24,K)*Q(K,J2)
            S(I,3) = S(I,3) + P(I,K)*Q(K,J3)
            S(I+8,3) = S(I+8,3) + P(I+8,K)*Q(K,J3)
            S(I+16,3) = S(I+16,3) + P(I+16,K)*Q(K,J3)
            S(I+24,3) = S(I+24,3) + P(I+24,K)*Q(K,J3)
            S(I,4) = S(I,4) + P(I,K)*Q(K,J4)
            S(I+8,4) = S(I+8,4) + P(I+8,K)*Q(K,J4)
            S(I+16,4) = S(I+16,4) + P(I+16,K)*Q(K,J4)
            S(I+24,4) = S(I+24,4) + P(I+24,K)*Q(K,J4)
            S(I,5) = S(I,5) + P(I,K)*Q(K,J5)
            S(I+8,5) = S(I+8,5) + P(I+8,K)*Q(K,J5)
            S(I+16,5) = S(I+16,5) + P(I+16,K)*Q(K,J5)
            S(I+24,5) = S(I+24,5) + P(I+24,K)*Q(K,J5)
            S(I,6) = S(I,6) + P(I,K)*Q(K,J6)
            S(I+8,6) = S(I+8,6) + P(I+8,K)*Q(K,J6)
            S(I+16,6) = S(I+16,6) + P(I+16,K)*Q(K,J6)
            S(I+24,6) = S(I+24,6) + P(I+24,K)*Q(K,J6)
         END DO
      END DO
      T = T - S
      END
