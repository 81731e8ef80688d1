C     Potential flow through a bank of elliptic tubes by source panels.
C     The dense system is solved by elimination with partial pivoting.
C     Tuned: elimination blocked in two levels with a register-tiled
C     parallel update; assembly, solves and speeds run in parallel.
      PROGRAM TUBES
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NTUBE=21, NPAN=94, N=NTUBE*NPAN, LDA=N+1, NANG=6)
      PARAMETER (PI=3.141592653589793D0)
      COMMON /GEOM/ X(N), Y(N), EX(N), EY(N), DS(N), CURV(N)
      COMMON /SYST/ A(LDA,N), SIG(N,NANG), IPIV(N)
      K = 0
      DO 20 IT = 0, NTUBE-1
         RA = 1.0D0 + 0.05D0*MOD(IT,4)
         RB = 0.6D0 + 0.04D0*MOD(IT,5)
         DO 10 IP = 1, NPAN
            K = K + 1
            T = 2*PI*(IP-0.5D0)/NPAN
            G = SQRT((RA*SIN(T))**2 + (RB*COS(T))**2)
            X(K) = 3.0D0*(IT/3) + RA*COS(T)
            Y(K) = 2.2D0*MOD(IT,3) + 1.1D0*MOD(IT/3,2) + RB*SIN(T)
            EX(K) = RB*COS(T)/G
            EY(K) = RA*SIN(T)/G
            DS(K) = 2*PI*G/NPAN
            CURV(K) = RA*RB/G**3
   10    CONTINUE
   20 CONTINUE
C$OMP PARALLEL DO PRIVATE(DX, DY)
      DO 40 J = 1, N
C$OMP SIMD PRIVATE(DX, DY)
         DO 30 I = 1, N
            DX = X(I) - X(J)
            DY = Y(I) - Y(J)
            A(I,J) = DS(J)*(DX*EX(I) + DY*EY(I))
     &             / (2*PI*(DX*DX + DY*DY + 1.0D-30))
   30    CONTINUE
         A(J,J) = 0.5D0 + CURV(J)*DS(J)/(4*PI)
   40 CONTINUE
      CALL DECOMP(A, LDA, N, IPIV)
      SSIG = 0.0D0
      SVEL = 0.0D0
C$OMP PARALLEL DO PRIVATE(UX, UY, VT, DX, DY) REDUCTION(+:SSIG,SVEL)
      DO 80 M = 1, NANG
         UX = COS(0.15D0*M)
         UY = SIN(0.15D0*M)
         DO 50 I = 1, N
            SIG(I,M) = -UX*EX(I) - UY*EY(I)
   50    CONTINUE
         CALL SOLVE(A, LDA, N, IPIV, SIG(1,M))
         DO 70 I = 1, N
            VT = UY*EX(I) - UX*EY(I)
C$OMP SIMD PRIVATE(DX, DY) REDUCTION(+:VT)
            DO 60 J = 1, N
               DX = X(I) - X(J)
               DY = Y(I) - Y(J)
               VT = VT + SIG(J,M)*DS(J)*(DY*EX(I) - DX*EY(I))
     &            / (2*PI*(DX*DX + DY*DY + 1.0D-30))
   60       CONTINUE
            SSIG = SSIG + SIG(I,M)**2*(1+MOD(7*I+M,19))
            SVEL = SVEL + VT*VT*DS(I)
   70    CONTINUE
   80 CONTINUE
      WRITE (6,'(ES20.12)') SSIG, SVEL
      END

      SUBROUTINE DECOMP(A, LDA, N, IPIV)
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (NB=64, MB=8)
      DIMENSION A(LDA,N), IPIV(N)
      ALLOCATABLE P(:,:)
      ALLOCATE (P(16*NB,N/16+1))
C$OMP PARALLEL PRIVATE(KE, ME, L, T)
      DO KK = 1, N, NB
         KE = MIN(KK+NB-1, N)
         DO MM = KK, KE, MB
            ME = MIN(MM+MB-1, KE)
C$OMP SINGLE
            DO K = MM, ME
               L = K
               DO I = K+1, N
                  IF (ABS(A(I,K)) .GT. ABS(A(L,K))) L = I
               END DO
               IPIV(K) = L
               IF (L .NE. K) THEN
                  DO J = 1, N
                     T = A(K,J)
                     A(K,J) = A(L,J)
                     A(L,J) = T
                  END DO
               END IF
               T = A(K,K)
               DO I = K+1, N
                  A(I,K) = A(I,K)/T
               END DO
               DO J = K+1, ME
                  T = A(K,J)
                  DO I = K+1, N
                     A(I,J) = A(I,J) - T*A(I,K)
                  END DO
               END DO
            END DO
C$OMP END SINGLE
            IF (ME .LT. KE) CALL UPDATE(A, LDA, N, MM, ME, KE, P, NB)
         END DO
         IF (KE .LT. N) CALL UPDATE(A, LDA, N, KK, KE, N, P, NB)
      END DO
C$OMP END PARALLEL
      RETURN
      END

      SUBROUTINE UPDATE(A, LDA, N, K1, K2, JE, P, NB)
C     Applies steps K1 to K2 to columns K2+1 to JE.
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(LDA,N), P(16,NB,*)
      NK = K2 - K1 + 1
      NS = (N-K2)/16
C$OMP DO
      DO IS = 1, NS
         DO K = 1, NK
            P(:,K,IS) = A(K2+16*IS-15:K2+16*IS,K1+K-1)
         END DO
      END DO
C$OMP DO SCHEDULE(STATIC)
      DO JJ = K2+1, JE, 4
         JL = MIN(JJ+3, JE)
         DO K = K1, K2-1
            DO J = JJ, JL
               T = A(K,J)
C$OMP SIMD
               DO I = K+1, K2
                  A(I,J) = A(I,J) - T*A(I,K)
               END DO
            END DO
         END DO
         IR = K2 + 1
         IF (JL .EQ. JJ+3) THEN
            DO IS = 1, NS
               CALL TILE(NK, P(1,1,IS), A(K1,JJ), A(IR,JJ), LDA)
               IR = IR + 16
            END DO
         END IF
         DO K = K1, K2
            DO J = JJ, JL
               T = A(K,J)
C$OMP SIMD
               DO I = IR, N
                  A(I,J) = A(I,J) - T*A(I,K)
               END DO
            END DO
         END DO
      END DO
      RETURN
      END

      SUBROUTINE TILE(NK, P, U, C, LDA)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION P(16,*), U(LDA,*), C(LDA,*)
      IF (NK .LT. 1) RETURN
C$OMP SIMD SIMDLEN(8)
      DO I = 1, 8
         S1 = 0
         S2 = 0
         S3 = 0
         S4 = 0
         T1 = 0
         T2 = 0
         T3 = 0
         T4 = 0
         DO K = 1, NK
            S1 = S1 + P(I,K)*U(K,1)
            S2 = S2 + P(I,K)*U(K,2)
            S3 = S3 + P(I,K)*U(K,3)
            S4 = S4 + P(I,K)*U(K,4)
            T1 = T1 + P(I+8,K)*U(K,1)
            T2 = T2 + P(I+8,K)*U(K,2)
            T3 = T3 + P(I+8,K)*U(K,3)
            T4 = T4 + P(I+8,K)*U(K,4)
         END DO
         C(I,1) = C(I,1) - S1
         C(I,2) = C(I,2) - S2
         C(I,3) = C(I,3) - S3
         C(I,4) = C(I,4) - S4
         C(I+8,1) = C(I+8,1) - T1
         C(I+8,2) = C(I+8,2) - T2
         C(I+8,3) = C(I+8,3) - T3
         C(I+8,4) = C(I+8,4) - T4
      END DO
      RETURN
      END

      SUBROUTINE SOLVE(A, LDA, N, IPIV, B)
      IMPLICIT REAL*8 (A-H,O-Z)
      DIMENSION A(LDA,N), IPIV(N), B(N)
      DO 10 K = 1, N
         T = B(IPIV(K))
         B(IPIV(K)) = B(K)
         B(K) = T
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
