C     Flow in a lid-driven cavity by artificial compressibility, with
C     central differences and explicit steps.
      PROGRAM CAVITY
      IMPLICIT NONE
      INTEGER IM, JM
      PARAMETER (IM=801, JM=641)
      DOUBLE PRECISION U, V, P, H, DT, RNU, BETA
      COMMON /FLOW/ U(IM,JM), V(IM,JM), P(IM,JM)
      COMMON /PARM/ H, DT, RNU, BETA
      DOUBLE PRECISION X, Y, PI, EKIN, PSQ, ENST
      INTEGER I, J, ISTEP
      PI = 4.0D0*ATAN(1.0D0)
      H = 1.0D0/(IM-1)
      DT = 0.15D0*H
      RNU = 1.0D-3
      BETA = 4.0D0
      DO J = 1, JM
         DO I = 1, IM
            X = PI*(I-1)/(IM-1)
            Y = PI*(J-1)/(JM-1)
            U(I,J) = 0.5D0*SIN(X)**2*SIN(2*Y)
            V(I,J) = -0.4D0*SIN(2*X)*SIN(Y)**2
            P(I,J) = 0.0D0
         END DO
      END DO
      DO I = 2, IM-1
         U(I,JM) = 1.0D0
      END DO
      DO ISTEP = 1, 450
         CALL MOMENT
         CALL PRESS
      END DO
      EKIN = 0.0D0
      PSQ = 0.0D0
      ENST = 0.0D0
      DO J = 2, JM-1
         DO I = 2, IM-1
            EKIN = EKIN + U(I,J)**2 + V(I,J)**2
            PSQ = PSQ + P(I,J)**2*(1+MOD(I+3*J,11))
            ENST = ENST + (V(I+1,J)-V(I-1,J)-U(I,J+1)+U(I,J-1))**2
         END DO
      END DO
      WRITE (*,900) EKIN, PSQ, ENST
  900 FORMAT (3ES20.12)
      END

      SUBROUTINE MOMENT
      IMPLICIT NONE
      INTEGER IM, JM
      PARAMETER (IM=801, JM=641)
      DOUBLE PRECISION U, V, P, H, DT, RNU, BETA
      COMMON /FLOW/ U(IM,JM), V(IM,JM), P(IM,JM)
      COMMON /PARM/ H, DT, RNU, BETA
      DOUBLE PRECISION FUU, FUV, FVV, UN, VN, C, D
      COMMON /WORK/ FUU(IM,JM), FUV(IM,JM), FVV(IM,JM),
     &              UN(IM,JM), VN(IM,JM)
      INTEGER I, J
      C = 0.5D0*DT/H
      D = RNU*DT/H**2
C     Momentum fluxes
      DO J = 1, JM
         DO I = 1, IM
            FUU(I,J) = U(I,J)*U(I,J) + P(I,J)
            FUV(I,J) = U(I,J)*V(I,J)
            FVV(I,J) = V(I,J)*V(I,J) + P(I,J)
         END DO
      END DO
C     New velocities
      DO J = 2, JM-1
         DO I = 2, IM-1
            UN(I,J) = U(I,J)
     &         - C*(FUU(I+1,J)-FUU(I-1,J)+FUV(I,J+1)-FUV(I,J-1))
     &         + D*(U(I+1,J)+U(I-1,J)+U(I,J+1)+U(I,J-1)-4*U(I,J))
            VN(I,J) = V(I,J)
     &         - C*(FUV(I+1,J)-FUV(I-1,J)+FVV(I,J+1)-FVV(I,J-1))
     &         + D*(V(I+1,J)+V(I-1,J)+V(I,J+1)+V(I,J-1)-4*V(I,J))
         END DO
      END DO
      DO J = 2, JM-1
         DO I = 2, IM-1
            U(I,J) = UN(I,J)
            V(I,J) = VN(I,J)
         END DO
      END DO
      END

      SUBROUTINE PRESS
      IMPLICIT NONE
      INTEGER IM, JM
      PARAMETER (IM=801, JM=641)
      DOUBLE PRECISION U, V, P, H, DT, RNU, BETA
      COMMON /FLOW/ U(IM,JM), V(IM,JM), P(IM,JM)
      COMMON /PARM/ H, DT, RNU, BETA
      DOUBLE PRECISION C
      INTEGER I, J
      C = 0.5D0*BETA*DT/H
      DO J = 2, JM-1
         DO I = 2, IM-1
            P(I,J) = P(I,J) - C*(U(I+1,J)-U(I-1,J)+V(I,J+1)-V(I,J-1))
         END DO
      END DO
C     No pressure gradient across the walls
      DO J = 2, JM-1
         P(1,J) = P(2,J)
         P(IM,J) = P(IM-1,J)
      END DO
      DO I = 1, IM
         P(I,1) = P(I,2)
         P(I,JM) = P(I,JM-1)
      END DO
      END
