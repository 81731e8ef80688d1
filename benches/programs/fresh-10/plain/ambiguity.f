C     Range-Doppler map of a radar echo: complex matched filter of each
C     pulse, then a windowed discrete Fourier transform across pulses.
      PROGRAM RADAR
      IMPLICIT NONE
      INTEGER NR, NP, NT
      PARAMETER (NR=7800, NP=240, NT=400)
      COMPLEX*16 ECHO(NR+NT,NP), COMP(NR,NP), CHIRP(NT), TW(NP,NP)
      DOUBLE PRECISION POWER(NR,NP), PI, PH, TOTAL, PEAK, CENT
      COMMON /CUBE/ ECHO, COMP, POWER, TW
      INTEGER I, J, K
      PI = 4.0D0*ATAN(1.0D0)
      DO K = 1, NT
         PH = 0.4D0*PI*(K - NT/2)**2/NT
         CHIRP(K) = DCMPLX(COS(PH), SIN(PH))
      END DO
      DO J = 1, NP
         DO I = 1, NR+NT
            ECHO(I,J) = DCMPLX(MOD(I*J+5*I,61)-30, MOD(I*J+J,47)-23)
     &         *0.01D0
         END DO
         DO K = 1, NT
            ECHO(1700+K,J) = ECHO(1700+K,J)
     &         + 0.1D0*CHIRP(K)*EXP(DCMPLX(0.0D0, 0.7D0*J))
         END DO
         DO K = 1, NP
            PH = -2.0D0*PI*MOD((J-1)*(K-1),NP)/NP
            TW(K,J) = SIN(PI*K/(NP+1))**2*DCMPLX(COS(PH), SIN(PH))
         END DO
      END DO
      CALL MATCH(NR, NP, NT, ECHO, CHIRP, COMP)
      CALL DOPPLR(NR, NP, COMP, TW, POWER)
      TOTAL = 0.0D0
      PEAK = 0.0D0
      CENT = 0.0D0
      DO J = 1, NP
         DO I = 1, NR
            TOTAL = TOTAL + POWER(I,J)
            CENT = CENT + (I + 10*J)*POWER(I,J)
            PEAK = MAX(PEAK, POWER(I,J))
         END DO
      END DO
      WRITE (*,'(ES20.12)') TOTAL, CENT/TOTAL, PEAK
      END

      SUBROUTINE MATCH(NR, NP, NT, ECHO, CHIRP, COMP)
      COMPLEX*16 ECHO(NR+NT,NP), CHIRP(NT), COMP(NR,NP), S
      DO J = 1, NP
         DO I = 1, NR
            S = (0.0D0, 0.0D0)
            DO K = 1, NT
               S = S + ECHO(I+K-1,J)*CONJG(CHIRP(K))
            END DO
            COMP(I,J) = S/NT
         END DO
      END DO
      END

      SUBROUTINE DOPPLR(NR, NP, COMP, TW, POWER)
      COMPLEX*16 COMP(NR,NP), TW(NP,NP), S
      DOUBLE PRECISION POWER(NR,NP)
      DO I = 1, NR
         DO J = 1, NP
            S = (0.0D0, 0.0D0)
            DO K = 1, NP
               S = S + COMP(I,K)*TW(K,J)
            END DO
            POWER(I,J) = DBLE(S)**2 + AIMAG(S)**2
         END DO
      END DO
      END
