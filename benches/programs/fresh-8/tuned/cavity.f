C     Flow in a lid-driven cavity by artificial compressibility, with
C     central differences and explicit steps.
C     Tuned: all sweeps fused column by column, work arrays shrunk to
C     two columns, time steps skewed and pipelined over the threads.
      PROGRAM CAVITY
      IMPLICIT NONE
      INTEGER IM, JM
      PARAMETER (IM=801, JM=641)
      DOUBLE PRECISION U, V, P, H, DT, RNU, BETA
      COMMON /FLOW/ U(IM,JM), V(IM,JM), P(IM,JM)
      COMMON /PARM/ H, DT, RNU, BETA
      DOUBLE PRECISION X, Y, PI, EKIN, PSQ, ENST
      INTEGER I, J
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
      CALL MARCH(450)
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

      SUBROUTINE MARCH(NSTEP)
C     Each step of a block trails the one before by two columns.
      IMPLICIT NONE
      INTEGER IM, JM, NB, JB
      PARAMETER (IM=801, JM=641, NB=10, JB=32)
      DOUBLE PRECISION UN(IM,0:1,NB), VN(IM,0:1,NB)
      INTEGER NSTEP, NN, JT, JS, N, J, K
C$OMP PARALLEL DO ORDERED(2) SCHEDULE(STATIC,1) PRIVATE(UN, VN, J, K)
      DO NN = 1, (NSTEP+NB-1)/NB
         DO JT = 1, (JM+2*NB)/JB + 1
C$OMP ORDERED DEPEND(SINK:NN-1,JT) DEPEND(SINK:NN-1,JT+1)
            DO JS = (JT-1)*JB+2, JT*JB+1
               DO N = 1, MIN(NB, NSTEP-(NN-1)*NB)
                  J = JS - 2*(N-1)
                  K = IAND(J,1)
                  IF (J .GE. 2 .AND. J .LE. JM) CALL COLUMN(J,
     &               UN(1,K,N), VN(1,K,N), UN(1,1-K,N), VN(1,1-K,N))
               END DO
            END DO
C$OMP ORDERED DEPEND(SOURCE)
         END DO
      END DO
      END

      SUBROUTINE COLUMN(J, UN, VN, UL, VL)
C     New velocities of column J; column J-1 is then completed.
      IMPLICIT NONE
      INTEGER IM, JM
      PARAMETER (IM=801, JM=641)
      DOUBLE PRECISION U, V, P, H, DT, RNU, BETA
      COMMON /FLOW/ U(IM,JM), V(IM,JM), P(IM,JM)
      COMMON /PARM/ H, DT, RNU, BETA
      DOUBLE PRECISION UN(IM), VN(IM), UL(IM), VL(IM), C, D
      INTEGER I, J
      C = 0.5D0*DT/H
      D = RNU*DT/H**2
      IF (J .LT. JM) THEN
C$OMP SIMD
         DO I = 2, IM-1
            UN(I) = U(I,J)
     &         - C*((U(I+1,J)*U(I+1,J) + P(I+1,J))
     &            - (U(I-1,J)*U(I-1,J) + P(I-1,J))
     &            + U(I,J+1)*V(I,J+1) - U(I,J-1)*V(I,J-1))
     &         + D*(U(I+1,J)+U(I-1,J)+U(I,J+1)+U(I,J-1)-4*U(I,J))
            VN(I) = V(I,J)
     &         - C*(U(I+1,J)*V(I+1,J) - U(I-1,J)*V(I-1,J)
     &            + (V(I,J+1)*V(I,J+1) + P(I,J+1))
     &            - (V(I,J-1)*V(I,J-1) + P(I,J-1)))
     &         + D*(V(I+1,J)+V(I-1,J)+V(I,J+1)+V(I,J-1)-4*V(I,J))
         END DO
         UN(1) = U(1,J)
         UN(IM) = U(IM,J)
      ELSE
         VN = V(:,JM)
      END IF
      IF (J .EQ. 2) RETURN
      C = 0.5D0*BETA*DT/H
C$OMP SIMD
      DO I = 2, IM-1
         P(I,J-1) = P(I,J-1) - C*(UL(I+1)-UL(I-1)+VN(I)-V(I,J-2))
         U(I,J-1) = UL(I)
         V(I,J-1) = VL(I)
      END DO
      P(1,J-1) = P(2,J-1)
      P(IM,J-1) = P(IM-1,J-1)
      IF (J .EQ. 3) P(:,1) = P(:,2)
      IF (J .EQ. JM) P(:,JM) = P(:,JM-1)
      END
