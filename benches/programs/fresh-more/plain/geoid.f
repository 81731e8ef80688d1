C     Geoid heights at scattered stations from a spherical-harmonic sum.
      PROGRAM GEOID
      INTEGER LMAX, NC, NP
      PARAMETER (LMAX=160, NC=(LMAX+1)*(LMAX+2)/2, NP=19200)
      DOUBLE PRECISION C(NC), S(NC), A(NC), B(NC), H(NP)
      DOUBLE PRECISION T(NP), PHI(NP), S1, S2
      COMMON /MODEL/ C, S, A, B
      COMMON /SITES/ T, PHI, H
      K = 0
      DO 20 M = 0, LMAX
         DO 10 L = M, LMAX
            K = K + 1
            C(K) = (MOD(7*K,23) - 9)/DBLE((L+1)**2)
            S(K) = (MOD(5*K,19) - 9)/DBLE((L+1)**2)
            A(K) = SQRT(DBLE((2*L+1)*(2*L+3))/((L+1-M)*(L+1+M)))
            B(K) = A(K)*SQRT(DBLE((L-M)*(L+M))/ABS(4*L*L-1))
   10    CONTINUE
   20 CONTINUE
      DO 30 I = 1, NP
         T(I) = 0.95D0*(2*I - NP - 1)/NP
         PHI(I) = 2.399963229728653D0*I
   30 CONTINUE
      CALL SYNTH(LMAX, C, S, A, B, NP, T, PHI, H)
      S1 = 0.0D0
      S2 = 0.0D0
      DO 40 I = 1, NP
         S1 = S1 + H(I)
         S2 = S2 + H(I)**2
   40 CONTINUE
      WRITE (*,'(2ES20.11)') S1, S2
      END

      SUBROUTINE SYNTH(LMAX, C, S, A, B, NP, T, PHI, H)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION C(*), S(*), A(*), B(*), T(NP), PHI(NP), H(NP)
      DO 30 I = 1, NP
         U = SQRT(1.0D0 - T(I)**2)
         C1 = COS(PHI(I))
         S1 = SIN(PHI(I))
         CM = 1.0D0
         SM = 0.0D0
         PMM = 1.0D0
         H(I) = 0.0D0
         K = 0
         DO 20 M = 0, LMAX
            P0 = 0.0D0
            P1 = PMM
            SC = 0.0D0
            SS = 0.0D0
            DO 10 L = M, LMAX
               K = K + 1
               SC = SC + C(K)*P1
               SS = SS + S(K)*P1
               P2 = A(K)*T(I)*P1 - B(K)*P0
               P0 = P1
               P1 = P2
   10       CONTINUE
            H(I) = H(I) + SC*CM + SS*SM
            PMM = PMM*U*SQRT(DBLE(2*M+3)/(2*M+2))
            W = CM*C1 - SM*S1
            SM = SM*C1 + CM*S1
            CM = W
   20    CONTINUE
   30 CONTINUE
      END
