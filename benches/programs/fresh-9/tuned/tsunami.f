C     Long-wave propagation of a tsunami over a sloping sea floor on a
C     staggered grid, with a record of the highest water at each point.
C     Tuned: sweeps fused by column, time steps skewed and pipelined.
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
      NBLK = (NSTEP+7)/8
      NTIL = (NY+16)/32 + 1
C$OMP PARALLEL DO ORDERED(2) SCHEDULE(STATIC,1) PRIVATE(J)
      DO 34 NN = 1, NBLK
         DO 33 JT = 1, NTIL
C$OMP ORDERED DEPEND(SINK:NN-1,JT) DEPEND(SINK:NN-1,JT+1)
            DO 32 JS = (JT-1)*32+1, JT*32
               DO 31 N = 0, MIN(8, NSTEP-(NN-1)*8)-1
                  J = JS - 2*N
                  IF (J .GE. 1 .AND. J .LT. NY) CALL STEP(2.0D-3, J)
   31          CONTINUE
   32       CONTINUE
C$OMP ORDERED DEPEND(SOURCE)
   33    CONTINUE
   34 CONTINUE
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

      SUBROUTINE STEP(DTDX, J)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NX=900, NY=820, G=9.81D0, DRAG=0.9998D0)
      COMMON /SEA/ ETA(NX,NY), U(NX,NY), V(NX,NY), H(NX,NY), TOP(NX,NY)
      COMMON /WORK/ FX(NX,NY), FY(NX,NY), EN(NX,NY)
      DIMENSION F(NX)
      C = DTDX
      DO 10 I = 1, NX-1
         U(I,J) = DRAG*U(I,J) - G*C*(ETA(I+1,J)-ETA(I,J))
         V(I,J) = DRAG*V(I,J) - G*C*(ETA(I,J+1)-ETA(I,J))
         D = H(I,J) + ETA(I,J)
         F(I) = 0.5D0*U(I,J)*(D+H(I+1,J)+ETA(I+1,J))
         FY(I,J) = 0.5D0*V(I,J)*(D+H(I,J+1)+ETA(I,J+1))
   10 CONTINUE
      IF (J .EQ. 1) RETURN
      DO 50 I = 2, NX-1
         ETA(I,J) = ETA(I,J) - C*(F(I)-F(I-1)+FY(I,J)-FY(I,J-1))
         TOP(I,J) = MAX(TOP(I,J), ETA(I,J))
   50 CONTINUE
      RETURN
      END
