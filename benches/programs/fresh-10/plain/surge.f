C     Wind-driven storm surge in a closed basin: shallow-water equations
C     on a staggered grid, stepped forward-backward.
      PROGRAM SURGE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900, NSTEP=220)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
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
      DO 30 N = 1, NSTEP
         CALL ELEVAT
         CALL MOMENT(2.0D-3*SIN(0.01D0*N))
   30 CONTINUE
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

      SUBROUTINE ELEVAT
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
      COMMON /WORK/ FX(NX,NY), FY(NX,NY)
      DO 20 J = 1, NY-1
         DO 10 I = 1, NX-1
            D = H(I,J) + Z(I,J)
            FX(I,J) = 0.5D0*U(I,J)*(D + H(I+1,J) + Z(I+1,J))
            FY(I,J) = 0.5D0*V(I,J)*(D + H(I,J+1) + Z(I,J+1))
   10    CONTINUE
   20 CONTINUE
      DO 40 J = 2, NY-1
         DO 30 I = 2, NX-1
            Z(I,J) = Z(I,J)
     &         - DTDX*(FX(I,J) - FX(I-1,J) + FY(I,J) - FY(I,J-1))
   30    CONTINUE
   40 CONTINUE
      END

      SUBROUTINE MOMENT(WIND)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=1100, NY=900)
      COMMON /STATE/ U(NX,NY), V(NX,NY), Z(NX,NY), H(NX,NY)
      COMMON /PHYS/ GDT, DTDX, FDT, DAMP
      COMMON /WORK/ UN(NX,NY), VN(NX,NY)
      DO 20 J = 2, NY-1
         DO 10 I = 2, NX-2
            VBAR = 0.25D0*(V(I,J) + V(I+1,J) + V(I,J-1) + V(I+1,J-1))
            UN(I,J) = DAMP*U(I,J) - GDT*(Z(I+1,J) - Z(I,J))
     &         + FDT*VBAR + WIND
   10    CONTINUE
   20 CONTINUE
      DO 40 J = 2, NY-2
         DO 30 I = 2, NX-1
            UBAR = 0.25D0*(U(I,J) + U(I-1,J) + U(I,J+1) + U(I-1,J+1))
            VN(I,J) = DAMP*V(I,J) - GDT*(Z(I,J+1) - Z(I,J)) - FDT*UBAR
   30    CONTINUE
   40 CONTINUE
      DO 60 J = 2, NY-1
         DO 50 I = 2, NX-2
            U(I,J) = UN(I,J)
   50    CONTINUE
   60 CONTINUE
      DO 80 J = 2, NY-2
         DO 70 I = 2, NX-1
            V(I,J) = VN(I,J)
   70    CONTINUE
   80 CONTINUE
      END
