C     3-D acoustic pulse in a layered medium, leapfrog, single precision
      PROGRAM SEISWV
      PARAMETER (NX = 162, NY = 150, NZ = 140, NT = 100)
      COMMON /FIELD/ PO(NX,NY,NZ), P(NX,NY,NZ)
      COMMON /MEDIUM/ V(NX,NY,NZ)
      DOUBLE PRECISION E1, E2, TRACE, TR(NT)
C     LT is even and divides NT
      PARAMETER (LT = 10)
C$OMP PARALLEL DO PRIVATE(I,J,IR)
      DO 30 K = 1, NZ
         DO 20 J = 1, NY
            DO 10 I = 1, NX
               V(I,J,K) = REAL(8 + (K + I/8)/20) / 64.0
               IR = (I - 70)**2 + (J - 80)**2 + (K - 50)**2
               P(I,J,K) = (REAL(MAX(0, 128 - IR)) / 128.0)**2
               PO(I,J,K) = P(I,J,K)
               IF (I .GT. 1 .AND. I .LT. NX .AND. J .GT. 1 .AND.
     &             J .LT. NY .AND. K .GT. 1 .AND. K .LT. NZ)
     &            P(I,J,K) = P(I,J,K) + REAL(MOD(I*J+K,7) - 3)/4096.0
   10       CONTINUE
   20    CONTINUE
   30 CONTINUE
      TRACE = 0.0D0
      DO IT = 0, NT - 1, LT
C$OMP PARALLEL DO
         DO IH = 1, 2
            CALL HALF(IH, LT, TR(IT+1))
         END DO
C$OMP PARALLEL PRIVATE(L)
         DO L = 2, LT
C$OMP DO
            DO K = NZ/2 - L + 2, NZ/2 + L - 1
               CALL SLAB(L, K, 2, NY - 1, TR(IT+1))
            END DO
         END DO
C$OMP END PARALLEL
      END DO
      DO IT = 1, NT
         TRACE = TRACE + TR(IT)
      END DO
      E1 = 0.0D0
      E2 = 0.0D0
C$OMP PARALLEL DO PRIVATE(I,J) REDUCTION(+:E1,E2)
      DO 70 K = 1, NZ
         DO 60 J = 1, NY
C$OMP SIMD REDUCTION(+:E1,E2)
            DO 50 I = 1, NX
               E1 = E1 + DBLE(P(I,J,K))**2
               E2 = E2 + ABS(DBLE(PO(I,J,K)))
   50       CONTINUE
   60    CONTINUE
   70 CONTINUE
      WRITE (*,'(3ES22.13)') E1, E2, TRACE
      END
C
      SUBROUTINE HALF(IH, LT, TR)
      PARAMETER (NY = 150, NZ = 140, JB = 24)
      DOUBLE PRECISION TR(*)
      DO JJ = 2, NY + LT - 2, JB
         DO KK = 2, NZ/2
            DO L = 1, MIN(LT, KK - 1)
               K = KK - L + 1
               IF (IH .EQ. 2) K = NZ + 1 - K
               CALL SLAB(L, K, MAX(2, JJ-L+1), MIN(NY-1, JJ+JB-L), TR)
            END DO
         END DO
      END DO
      END
C
      SUBROUTINE SLAB(L, K, J0, J1, TR)
      PARAMETER (NX = 162, NY = 150, NZ = 140)
      COMMON /FIELD/ PO(NX,NY,NZ), P(NX,NY,NZ)
      COMMON /MEDIUM/ V(NX,NY,NZ)
      DOUBLE PRECISION TR(*)
      LOGICAL HIT
      HIT = K .EQ. 30 .AND. J0 .LE. 70 .AND. J1 .GE. 70
      IF (MOD(L,2) .EQ. 1) THEN
         CALL ROWS(PO, P, V, K, J0, J1)
         IF (HIT) TR(L) = DBLE(PO(90,70,30))**2
      ELSE
         CALL ROWS(P, PO, V, K, J0, J1)
         IF (HIT) TR(L) = DBLE(P(90,70,30))**2
      END IF
      END
C
      SUBROUTINE ROWS(PO, P, V, K, J0, J1)
      PARAMETER (NX = 162, NY = 150, NZ = 140)
      DIMENSION PO(NX,NY,NZ), P(NX,NY,NZ), V(NX,NY,NZ)
      DO J = J0, J1
C$OMP SIMD PRIVATE(D)
         DO I = 2, NX - 1
            D = P(I-1,J,K) + P(I+1,J,K) + P(I,J-1,K) + P(I,J+1,K)
     &        + P(I,J,K-1) + P(I,J,K+1) - 6.0*P(I,J,K)
            PO(I,J,K) = (2.0*P(I,J,K) - PO(I,J,K)) + V(I,J,K)*D
         END DO
      END DO
      END
