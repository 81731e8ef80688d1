C     3-D acoustic pulse in a layered medium, leapfrog, single precision
      PROGRAM SEISWV
      PARAMETER (NX = 162, NY = 150, NZ = 140, NT = 100)
      COMMON /FIELD/ PO(NX,NY,NZ), P(NX,NY,NZ), PN(NX,NY,NZ)
      COMMON /MEDIUM/ V(NX,NY,NZ)
      DOUBLE PRECISION E1, E2, TRACE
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
      DO 40 IT = 1, NT
         CALL STEP
         TRACE = TRACE + DBLE(P(90,70,30))**2
   40 CONTINUE
      E1 = 0.0D0
      E2 = 0.0D0
      DO 70 K = 1, NZ
         DO 60 J = 1, NY
            DO 50 I = 1, NX
               E1 = E1 + DBLE(P(I,J,K))**2
               E2 = E2 + ABS(DBLE(PO(I,J,K)))
   50       CONTINUE
   60    CONTINUE
   70 CONTINUE
      WRITE (*,'(3ES22.13)') E1, E2, TRACE
      END
C
      SUBROUTINE STEP
      PARAMETER (NX = 162, NY = 150, NZ = 140)
      COMMON /FIELD/ PO(NX,NY,NZ), P(NX,NY,NZ), PN(NX,NY,NZ)
      COMMON /MEDIUM/ V(NX,NY,NZ)
      DO 30 K = 2, NZ - 1
         DO 20 J = 2, NY - 1
            DO 10 I = 2, NX - 1
               D = P(I-1,J,K) + P(I+1,J,K) + P(I,J-1,K) + P(I,J+1,K)
     &           + P(I,J,K-1) + P(I,J,K+1) - 6.0*P(I,J,K)
               PN(I,J,K) = (2.0*P(I,J,K) - PO(I,J,K)) + V(I,J,K)*D
   10       CONTINUE
   20    CONTINUE
   30 CONTINUE
      DO 60 K = 2, NZ - 1
         DO 50 J = 2, NY - 1
            DO 40 I = 2, NX - 1
               PO(I,J,K) = P(I,J,K)
               P(I,J,K) = PN(I,J,K)
   40       CONTINUE
   50    CONTINUE
   60 CONTINUE
      END
