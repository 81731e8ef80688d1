C     A tracer carried round a wind-driven ocean gyre: leapfrog advection
C     in flux form, lagged diffusion and a Robert-Asselin time filter.
      PROGRAM GYRE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (IM=562, JM=486, NSTEP=800)
      COMMON /FLOW/ U(IM,JM), V(IM,JM), PSI(IM,JM)
      COMMON /TRAC/ CB(IM,JM), CN(IM,JM), CA(IM,JM)
      COMMON /WORK/ FE(IM,JM), FN(IM,JM)
      DO 10 J = 1, JM
      DO 10 I = 1, IM
         X = DBLE(I-1)/(IM-2)
         Y = DBLE(J-1)/(JM-2)
         PSI(I,J) = 45.0D0*X*(1.0D0-X)**2*4.0D0*Y*(1.0D0-Y)
         CN(I,J) = 1.0D0 + 0.5D0*MOD(I/45+2*(J/38),5)
         CB(I,J) = CN(I,J)
   10 CONTINUE
      DO 20 J = 2, JM
      DO 20 I = 2, IM
         U(I,J) = PSI(I,J-1) - PSI(I,J)
         V(I,J) = PSI(I,J) - PSI(I-1,J)
   20 CONTINUE
      CALL LEAP(IM, JM, NSTEP, 0.04D0, 0.05D0, U, V, CB, CN, CA, FE, FN)
      TOTAL = 0.0D0
      CHK = 0.0D0
      DO 30 J = 2, JM-1
      DO 30 I = 2, IM-1
         TOTAL = TOTAL + CB(I,J)
         CHK = CHK + CN(I,J)**2*(1+MOD(3*I+7*J,31))
   30 CONTINUE
      WRITE (*,'(ES20.12)') TOTAL, CHK
      END

      SUBROUTINE LEAP(IM, JM, NSTEP, AH, GAM, U, V, CB, CN, CA, FE, FN)
C     CB, CN and CA are the levels before, now and after. U and V are
C     Courant numbers on the east and north faces. The rim is held fixed.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION U(IM,JM), V(IM,JM), CB(IM,JM), CN(IM,JM), CA(IM,JM)
      DIMENSION FE(IM,JM), FN(IM,JM)
      DO 100 N = 1, NSTEP
         DO 10 J = 2, JM-1
         DO 10 I = 1, IM-1
            FE(I,J) = 0.5D0*U(I,J)*(CN(I,J) + CN(I+1,J))
   10    CONTINUE
         DO 20 J = 1, JM-1
         DO 20 I = 2, IM-1
            FN(I,J) = 0.5D0*V(I,J)*(CN(I,J) + CN(I,J+1))
   20    CONTINUE
         DO 30 J = 2, JM-1
         DO 30 I = 2, IM-1
            CA(I,J) = CB(I,J)
     &         - 2.0D0*(FE(I,J) - FE(I-1,J) + FN(I,J) - FN(I,J-1))
   30    CONTINUE
         DO 40 J = 2, JM-1
         DO 40 I = 2, IM-1
            CA(I,J) = CA(I,J) + 2.0D0*AH*(CB(I-1,J) + CB(I+1,J)
     &         + CB(I,J-1) + CB(I,J+1) - 4.0D0*CB(I,J))
   40    CONTINUE
         DO 50 J = 2, JM-1
         DO 50 I = 2, IM-1
            CB(I,J) = CN(I,J) + GAM*(CB(I,J) - 2.0D0*CN(I,J) + CA(I,J))
            CN(I,J) = CA(I,J)
   50    CONTINUE
  100 CONTINUE
      RETURN
      END
