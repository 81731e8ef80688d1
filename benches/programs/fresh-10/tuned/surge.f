C     Wind-driven storm surge in a closed basin: shallow-water equations
C     on a staggered grid, stepped forward-backward.
C     Tuned: sweeps fused by column with a lag, fluxes in column
C     buffers, steps skewed in blocks that are pipelined over threads.
      PROGRAM SURGE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900, NSTEP=220)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
      PARAMETER (NB=6, JB=24)
      DIMENSION FN(NX,0:1,0:NB-1), VN(NX,0:1,0:NB-1)
      DTDX = 0.02D0
      GDT = 9.81D0*DTDX
      FDT = 1.0D-3
      DAMP = 0.999D0
      DO 20 J = 1, NY
         DO 10 I = 1, NX
            H(I,J) = 20.0D0 + 0.02D0*I + 0.01D0*J
            Z(I,J) = 1.0D0/(1.0D0 + 1.0D-3*((I-400)**2 + (J-350)**2))
            U(I,J) = 0.0D0
            V(I,J) = 0.0D0
   10    CONTINUE
   20 CONTINUE
      NBLK = (NSTEP+NB-1)/NB
      NTIL = (NY+3*NB)/JB + 1
C$OMP PARALLEL DO ORDERED(2) SCHEDULE(STATIC,1) PRIVATE(J,FN,VN)
      DO 36 NN = 1, NBLK
         DO 34 JT = 1, NTIL
C$OMP ORDERED DEPEND(SINK:NN-1,JT) DEPEND(SINK:NN-1,JT+1)
            DO 32 JS = (JT-1)*JB+1, JT*JB
               DO 30 L = 0, MIN(NB, NSTEP-(NN-1)*NB)-1
                  J = JS - 3*L
                  IF (J .GE. 1 .AND. J .LT. NY) CALL ELEVAT(J,
     &               FN(1,MOD(J+1,2),L), FN(1,MOD(J,2),L))
                  IF (J .GE. 3 .AND. J .LE. NY) CALL MOMENT(J-1,
     &               VN(1,MOD(J+1,2),L), VN(1,MOD(J,2),L),
     &               2.0D-3*SIN(0.01D0*((NN-1)*NB+L+1)))
   30          CONTINUE
   32       CONTINUE
C$OMP ORDERED DEPEND(SOURCE)
   34    CONTINUE
   36 CONTINUE
      EPOT = 0.0D0
      EKIN = 0.0D0
      ZMAX = 0.0D0
      DO 50 J = 1, NY
         DO 40 I = 1, NX
            EPOT = EPOT + Z(I,J)**2*(1 + MOD(I+3*J,7))
            EKIN = EKIN + H(I,J)*(U(I,J)**2 + V(I,J)**2)
            ZMAX = MAX(ZMAX, Z(I,J))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,'(ES20.12)') EPOT, EKIN, ZMAX
      END

      SUBROUTINE ELEVAT(J, FS, FN)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
      DIMENSION FX(NX), FS(NX), FN(NX)
      DO 10 I = 1, NX-1
         D = H(I,J) + Z(I,J)
         FX(I) = 0.5D0*U(I,J)*(D + H(I+1,J) + Z(I+1,J))
         FN(I) = 0.5D0*V(I,J)*(D + H(I,J+1) + Z(I,J+1))
   10 CONTINUE
      IF (J .EQ. 1) RETURN
      DO 30 I = 2, NX-1
         Z(I,J) = Z(I,J) - DTDX*(FX(I) - FX(I-1) + FN(I) - FS(I))
   30 CONTINUE
      END

      SUBROUTINE MOMENT(J, VS, VN, WIND)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
      DIMENSION UN(NX), VS(NX), VN(NX)
      DO 10 I = 2, NX-2
         VBAR = 0.25D0*(V(I,J) + V(I+1,J) + V(I,J-1) + V(I+1,J-1))
         UN(I) = DAMP*U(I,J) - GDT*(Z(I+1,J) - Z(I,J))
     &      + FDT*VBAR + WIND
   10 CONTINUE
      IF (J .LT. NY-1) THEN
         DO 30 I = 2, NX-1
            UBAR = 0.25D0*(U(I,J) + U(I-1,J) + U(I,J+1) + U(I-1,J+1))
            VN(I) = DAMP*V(I,J) - GDT*(Z(I,J+1) - Z(I,J)) - FDT*UBAR
   30    CONTINUE
      END IF
      U(2:NX-2,J) = UN(2:NX-2)
      IF (J .GT. 2) V(2:NX-1,J-1) = VS(2:NX-1)
      END
