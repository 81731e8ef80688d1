C     Long-wave propagation of a tsunami over a sloping sea floor on a
C     staggered grid, with a record of the highest water at each point.
      PROGRAM TSUNAM
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=900, NY=820, NSTEP=380)
      COMMON /SEA/ ETA(NX,NY), U(NX,NY), V(NX,NY), H(NX,NY), TOP(NX,NY)
      COMMON /WORK/ FX(NX,NY), FY(NX,NY), EN(NX,NY)
      DO 20 J = 1, NY
         DO 10 I = 1, NX
            H(I,J) = 4000.0D0 - 3.5D0*I + 20*MOD(I/40+J/55,7)
            R2 = (I-380.0D0)**2 + 0.3D0*(J-400.0D0)**2
            ETA(I,J) = 3.0D0/(1.0D0+R2/900.0D0)
            U(I,J) = 0.0D0
            V(I,J) = 0.0D0
            FX(I,J) = 0.0D0
            FY(I,J) = 0.0D0
            TOP(I,J) = ETA(I,J)
   10    CONTINUE
   20 CONTINUE
      DO 30 N = 1, NSTEP
         CALL STEP(2.0D-3)
   30 CONTINUE
      POT = 0.0D0
      EKIN = 0.0D0
      CHK = 0.0D0
      DO 50 J = 1, NY
         DO 40 I = 1, NX
            POT = POT + 9.81D0*ETA(I,J)**2
            EKIN = EKIN + H(I,J)*(U(I,J)**2+V(I,J)**2)
            CHK = CHK + TOP(I,J)*(1+MOD(3*I+5*J,19))
   40    CONTINUE
   50 CONTINUE
      WRITE (*,'(ES20.12)') POT, EKIN, CHK
      END

      SUBROUTINE STEP(DTDX)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=900, NY=820, G=9.81D0, DRAG=0.9998D0)
      COMMON /SEA/ ETA(NX,NY), U(NX,NY), V(NX,NY), H(NX,NY), TOP(NX,NY)
      COMMON /WORK/ FX(NX,NY), FY(NX,NY), EN(NX,NY)
C     MOMENTUM
      DO 20 J = 1, NY-1
         DO 10 I = 1, NX-1
            U(I,J) = DRAG*U(I,J) - G*DTDX*(ETA(I+1,J)-ETA(I,J))
            V(I,J) = DRAG*V(I,J) - G*DTDX*(ETA(I,J+1)-ETA(I,J))
   10    CONTINUE
   20 CONTINUE
C     VOLUME FLUXES
      DO 40 J = 1, NY-1
         DO 30 I = 1, NX-1
            D = H(I,J) + ETA(I,J)
            FX(I,J) = 0.5D0*U(I,J)*(D+H(I+1,J)+ETA(I+1,J))
            FY(I,J) = 0.5D0*V(I,J)*(D+H(I,J+1)+ETA(I,J+1))
   30    CONTINUE
   40 CONTINUE
C     CONTINUITY
      DO 60 J = 2, NY-1
         DO 50 I = 2, NX-1
            EN(I,J) = ETA(I,J)
     &         - DTDX*(FX(I,J)-FX(I-1,J)+FY(I,J)-FY(I,J-1))
   50    CONTINUE
   60 CONTINUE
      DO 80 J = 2, NY-1
         DO 70 I = 2, NX-1
            ETA(I,J) = EN(I,J)
            TOP(I,J) = MAX(TOP(I,J), EN(I,J))
   70    CONTINUE
   80 CONTINUE
      RETURN
      END
