C     Range-Doppler map of a radar echo: complex matched filter of each
C     pulse, then a windowed discrete Fourier transform across pulses.
C     Tuned: sums interchanged to run along range, unrolled and jammed,
C     range tiled, real and imaginary temporaries, tiles on threads.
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
      COMPLEX*16 ECHO(NR+NT,NP), CHIRP(NT), COMP(NR,NP)
C     NR is a multiple of NB, and NT of 4.
      PARAMETER (NB=600)
      DOUBLE PRECISION X(NB+NT), Y(NB+NT), SR(NB), SI(NB), A(4), B(4)
C$OMP PARALLEL DO PRIVATE(X,Y,SR,SI,A,B) SCHEDULE(DYNAMIC)
      DO J = 1, NP
         DO I0 = 0, NR-1, NB
            X = DBLE(ECHO(I0+1:I0+NB+NT,J))
            Y = AIMAG(ECHO(I0+1:I0+NB+NT,J))
            SR = 0.0D0
            SI = 0.0D0
            DO K = 0, NT-1, 4
               A = DBLE(CHIRP(K+1:K+4))
               B = AIMAG(CHIRP(K+1:K+4))
C$OMP SIMD
               DO I = 1, NB
                  SR(I) = SR(I) + X(I+K)*A(1) + Y(I+K)*B(1)
     &               + X(I+K+1)*A(2) + Y(I+K+1)*B(2)
     &               + X(I+K+2)*A(3) + Y(I+K+2)*B(3)
     &               + X(I+K+3)*A(4) + Y(I+K+3)*B(4)
                  SI(I) = SI(I) + Y(I+K)*A(1) - X(I+K)*B(1)
     &               + Y(I+K+1)*A(2) - X(I+K+1)*B(2)
     &               + Y(I+K+2)*A(3) - X(I+K+2)*B(3)
     &               + Y(I+K+3)*A(4) - X(I+K+3)*B(4)
               END DO
            END DO
            COMP(I0+1:I0+NB,J) = DCMPLX(SR/NT, SI/NT)
         END DO
      END DO
      END

      SUBROUTINE DOPPLR(NR, NP, COMP, TW, POWER)
      COMPLEX*16 COMP(NR,NP), TW(NP,NP)
      DOUBLE PRECISION POWER(NR,NP)
C     NR is a multiple of NB, and NP of 4.
      PARAMETER (NB=120)
      DOUBLE PRECISION X(NB,NP), Y(NB,NP), SR(NB), SI(NB), A(4), B(4)
C$OMP PARALLEL DO PRIVATE(X,Y,SR,SI,A,B) SCHEDULE(DYNAMIC)
      DO I0 = 0, NR-1, NB
         X = DBLE(COMP(I0+1:I0+NB,:))
         Y = AIMAG(COMP(I0+1:I0+NB,:))
         DO J = 1, NP
            SR = 0.0D0
            SI = 0.0D0
            DO K = 1, NP, 4
               A = DBLE(TW(K:K+3,J))
               B = AIMAG(TW(K:K+3,J))
C$OMP SIMD
               DO I = 1, NB
                  SR(I) = SR(I) + X(I,K)*A(1) - Y(I,K)*B(1)
     &               + X(I,K+1)*A(2) - Y(I,K+1)*B(2)
     &               + X(I,K+2)*A(3) - Y(I,K+2)*B(3)
     &               + X(I,K+3)*A(4) - Y(I,K+3)*B(4)
                  SI(I) = SI(I) + Y(I,K)*A(1) + X(I,K)*B(1)
     &               + Y(I,K+1)*A(2) + X(I,K+1)*B(2)
     &               + Y(I,K+2)*A(3) + X(I,K+2)*B(3)
     &               + Y(I,K+3)*A(4) + X(I,K+3)*B(4)
               END DO
            END DO
            POWER(I0+1:I0+NB,J) = SR**2 + SI**2
         END DO
      END DO
      END
