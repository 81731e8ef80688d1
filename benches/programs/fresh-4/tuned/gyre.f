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
C     The sweeps are fused, FE and FN serve as a second pair of levels,
C     and NB steps are skewed: trapezoids first, then the wedges between.
C$    USE OMP_LIB
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION U(IM,JM), V(IM,JM), CB(IM,JM), CN(IM,JM), CA(IM,JM)
      DIMENSION FE(IM,JM), FN(IM,JM)
      PARAMETER (NB=14)
      FE = CB
      FN = CN
      NP = 1
C$    NP = MAX(1, MIN(OMP_GET_MAX_THREADS(), (JM-2)/(2*NB)))
C$OMP PARALLEL PRIVATE(M, LO, JH, J)
      DO N0 = 0, NSTEP-1, NB
         M = MIN(NB, NSTEP-N0)
C$OMP DO
         DO IP = 1, NP
            LO = (IP-1)*(JM-2)/NP + 2
            JH = IP*(JM-2)/NP + 1
            DO JS = LO, JH+M-1
               DO L = 0, M-1
                  J = JS - L
                  IF (J .GE. LO+MERGE(L,0,IP.GT.1) .AND.
     &                J .LE. JH-MERGE(L,0,IP.LT.NP)) CALL STEP(N0+L, J)
               END DO
            END DO
         END DO
C$OMP DO
         DO IP = 1, NP-1
            JH = IP*(JM-2)/NP + 1
            DO L = 1, M-1
               DO J = JH-L+1, JH+L
                  CALL STEP(N0+L, J)
               END DO
            END DO
         END DO
      END DO
C$OMP END PARALLEL
      IF (MOD(NSTEP,2) .EQ. 1) THEN
         CB = FE
         CN = FN
      END IF
      CONTAINS
      SUBROUTINE STEP(N, J)
      IF (MOD(N,2) .EQ. 0) THEN
         CALL ROW(IM, J, AH, GAM, U, V, CB, CN, FE, FN)
      ELSE
         CALL ROW(IM, J, AH, GAM, U, V, FE, FN, CB, CN)
      END IF
      END SUBROUTINE
      END

      SUBROUTINE ROW(IM, J, AH, GAM, U, V, CB, CN, DB, DN)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION U(IM,*), V(IM,*), CB(IM,*), CN(IM,*), DB(IM,*), DN(IM,*)
C$OMP SIMD PRIVATE(A, B, C)
      DO I = 2, IM-1
         B = CB(I,J)
         C = CN(I,J)
         A = B - (U(I,J)*(C + CN(I+1,J)) - U(I-1,J)*(C + CN(I-1,J))
     &      + V(I,J)*(C + CN(I,J+1)) - V(I,J-1)*(C + CN(I,J-1)))
     &      + 2.0D0*AH*(CB(I-1,J) + CB(I+1,J) + CB(I,J-1) + CB(I,J+1)
     &      - 4.0D0*B)
         DB(I,J) = C + GAM*(B - 2.0D0*C + A)
         DN(I,J) = A
      END DO
      END
