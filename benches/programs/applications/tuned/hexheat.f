C     HEXHEAT - STEADY NONLINEAR HEAT CONDUCTION, 8-NODE BRICKS.
C     PICARD ITERATION, COMPRESSED ROW STORAGE, JACOBI-PCG.
      PROGRAM HEXHT
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      ALLOCATABLE X(:), IX(:), ID(:), IA(:), JA(:), A(:), B(:), T(:)
      ALLOCATABLE W(:)
      COMMON /CONTRL/ NUMNP, NUMEL, NEG, IPRINT
      NARG = COMMAND_ARGUMENT_COUNT()
      N = 34 + NARG
      NEG = 1 + NARG
      IPRINT = NARG/3
      NUMNP = (N+1)**3
      NUMEL = N**3
      ALLOCATE (X(3*NUMNP), IX(8*NUMEL), ID(NUMNP), IA(NUMNP+1))
      ALLOCATE (JA(27*NUMNP), A(27*NUMNP), B(NUMNP), T(NUMNP))
      ALLOCATE (W(4*NUMNP))
      CALL MESH (N, X, IX, ID, IA, JA)
      CALL CLEAR (T, NUMNP)
      DO 30 ITER = 1, 8
         CALL CLEAR (A, IA(NUMNP+1)-1)
         CALL CLEAR (B, NUMNP)
         VOL = 0.D0
         DO 20 NG = 1, NEG
            N1 = (NG-1)*NUMEL/NEG
            NE = NG*NUMEL/NEG - N1
            CALL FORMK (NE, IX(8*N1+1), X, T, ID, IA, JA, A, B, VOL)
   20    CONTINUE
         CALL PCG (NUMNP, IA, JA, A, B, T, W(1), W(NUMNP+1),
     &             W(2*NUMNP+1), W(3*NUMNP+1), 70)
   30 CONTINUE
      WRITE (*,900) 'VOLUME', VOL
      WRITE (*,900) 'T NORM', SQRT(DOT(NUMNP,T,T))
      WRITE (*,900) 'T MAX ', MAXVAL(T)
      WRITE (*,900) 'WORK  ', DOT(NUMNP,B,T)
  900 FORMAT (1X,A,1PE22.13)
      END
C
      SUBROUTINE MESH (N, X, IX, ID, IA, JA)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION X(3,*), IX(8,*), ID(*), IA(*), JA(*)
      NODE(I,J,K) = 1 + I + (N+1)*(J + (N+1)*K)
      H = 1.D0/N
      NZ = 0
      NE = 0
      DO 30 K = 0, N
      DO 30 J = 0, N
      DO 30 I = 0, N
         M = NODE(I,J,K)
         X(1,M) = I*H*(1.D0 + 0.2D0*K*H)
         X(2,M) = J*H + 0.05D0*SIN(3.D0*I*H)
         X(3,M) = K*H*(1.D0 + 0.1D0*J*H)
         ID(M) = 0
         IF (MIN(I,J,K).EQ.0 .OR. MAX(I,J,K).EQ.N) ID(M) = 1
         IA(M) = NZ + 1
         DO 10 KK = MAX(K-1,0), MIN(K+1,N)
         DO 10 JJ = MAX(J-1,0), MIN(J+1,N)
         DO 10 II = MAX(I-1,0), MIN(I+1,N)
            NZ = NZ + 1
            JA(NZ) = NODE(II,JJ,KK)
   10    CONTINUE
         IF (MAX(I,J,K).EQ.N) GO TO 30
         NE = NE + 1
         DO 20 L = 0, 1
            IX(4*L+1,NE) = NODE(I,J,K+L)
            IX(4*L+2,NE) = NODE(I+1,J,K+L)
            IX(4*L+3,NE) = NODE(I+1,J+1,K+L)
            IX(4*L+4,NE) = NODE(I,J+1,K+L)
   20    CONTINUE
   30 CONTINUE
      IA((N+1)**3+1) = NZ + 1
      END
C
      SUBROUTINE CLEAR (A, N)
      DOUBLE PRECISION A(*)
C$OMP PARALLEL DO
      DO 10 I = 1, N
         A(I) = 0.D0
   10 CONTINUE
      END
C
C     FORM AND ASSEMBLE ONE ELEMENT GROUP
      SUBROUTINE FORMK (NE, IX, X, T, ID, IA, JA, A, B, VOL)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION IX(8,*), X(3,*), T(*), ID(*), IA(*), JA(*), A(*), B(*)
      COMMON /CONTRL/ NUMNP, NUMEL, NEG, IPRINT
      COMMON /ELDATA/ XL(3,8), TL(8), S(8,8), P(8), EVOL
C$OMP THREADPRIVATE (/ELDATA/)
C$OMP PARALLEL DO PRIVATE(I,M) REDUCTION(+:VOL) SCHEDULE(STATIC)
      DO 20 N = 1, NE
         DO 10 I = 1, 8
            M = IX(I,N)
            XL(1,I) = X(1,M)
            XL(2,I) = X(2,M)
            XL(3,I) = X(3,M)
            TL(I) = T(M)
   10    CONTINUE
         CALL BRICK
         IF (IPRINT.GT.1) WRITE (*,*) 'ELEMENT', N, ' VOLUME', EVOL
         VOL = VOL + EVOL
         CALL ADDSTF (IX(1,N), ID, S, P, IA, JA, A, B)
   20 CONTINUE
      END
C
      SUBROUTINE BRICK
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /ELDATA/ XL(3,8), TL(8), S(8,8), P(8), EVOL
      COMMON /SHAPES/ SHP(4,8), DET
C$OMP THREADPRIVATE (/ELDATA/, /SHAPES/)
      DIMENSION GP(2)
      DATA GP /-0.577350269189626D0, 0.577350269189626D0/
      EVOL = 0.D0
      DO 10 J = 1, 8
         P(J) = 0.D0
      DO 10 I = 1, 8
   10 S(I,J) = 0.D0
      DO 40 LZ = 1, 2
      DO 40 LY = 1, 2
      DO 40 LX = 1, 2
         CALL SHAP3D (GP(LX), GP(LY), GP(LZ), XL)
         TG = 0.D0
         DO 20 I = 1, 8
   20    TG = TG + SHP(4,I)*TL(I)
         C = (1.D0 + 0.5D0*TG + 0.1D0*TG*TG)*DET
         Q = 20.D0*EXP(-0.3D0*TG)*DET
         EVOL = EVOL + DET
         DO 30 J = 1, 8
            P(J) = P(J) + Q*SHP(4,J)
         DO 30 I = 1, 8
            S(I,J) = S(I,J) + C*(SHP(1,I)*SHP(1,J) + SHP(2,I)*SHP(2,J)
     &                         + SHP(3,I)*SHP(3,J))
   30    CONTINUE
   40 CONTINUE
      END
C
      SUBROUTINE SHAP3D (R, S, T, XL)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /SHAPES/ SHP(4,8), DET
C$OMP THREADPRIVATE (/SHAPES/)
      DIMENSION XL(3,8), RI(8), SI(8), TI(8), D(3,8), XJ(3,3), C(3,3)
      DATA RI /-1.D0,1.D0,1.D0,-1.D0,-1.D0,1.D0,1.D0,-1.D0/
      DATA SI /-1.D0,-1.D0,1.D0,1.D0,-1.D0,-1.D0,1.D0,1.D0/
      DATA TI /4*-1.D0, 4*1.D0/
      DO 10 I = 1, 8
         D(1,I) = 0.125D0*RI(I)*(1+S*SI(I))*(1+T*TI(I))
         D(2,I) = 0.125D0*SI(I)*(1+R*RI(I))*(1+T*TI(I))
         D(3,I) = 0.125D0*TI(I)*(1+R*RI(I))*(1+S*SI(I))
         SHP(4,I) = 0.125D0*(1+R*RI(I))*(1+S*SI(I))*(1+T*TI(I))
   10 CONTINUE
      DO 20 J = 1, 3
      DO 20 I = 1, 3
         XJ(I,J) = 0.D0
      DO 20 K = 1, 8
   20 XJ(I,J) = XJ(I,J) + XL(I,K)*D(J,K)
      C(1,1) = XJ(2,2)*XJ(3,3) - XJ(2,3)*XJ(3,2)
      C(1,2) = XJ(2,3)*XJ(3,1) - XJ(2,1)*XJ(3,3)
      C(1,3) = XJ(2,1)*XJ(3,2) - XJ(2,2)*XJ(3,1)
      C(2,1) = XJ(1,3)*XJ(3,2) - XJ(1,2)*XJ(3,3)
      C(2,2) = XJ(1,1)*XJ(3,3) - XJ(1,3)*XJ(3,1)
      C(2,3) = XJ(1,2)*XJ(3,1) - XJ(1,1)*XJ(3,2)
      C(3,1) = XJ(1,2)*XJ(2,3) - XJ(1,3)*XJ(2,2)
      C(3,2) = XJ(1,3)*XJ(2,1) - XJ(1,1)*XJ(2,3)
      C(3,3) = XJ(1,1)*XJ(2,2) - XJ(1,2)*XJ(2,1)
      DET = XJ(1,1)*C(1,1) + XJ(1,2)*C(1,2) + XJ(1,3)*C(1,3)
      IF (DET.LE.0.D0) STOP 'NEGATIVE JACOBIAN'
      DO 30 K = 1, 8
      DO 30 I = 1, 3
   30 SHP(I,K) = (C(I,1)*D(1,K) + C(I,2)*D(2,K) + C(I,3)*D(3,K))/DET
      END
C
C     FIXED NODES KEEP THEIR DIAGONAL ONLY
      SUBROUTINE ADDSTF (LM, ID, S, P, IA, JA, A, B)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION LM(8), ID(*), S(8,8), P(8), IA(*), JA(*), A(*), B(*)
      DO 40 I = 1, 8
         II = LM(I)
         IF (ID(II).EQ.0) THEN
C$OMP ATOMIC
            B(II) = B(II) + P(I)
         END IF
         DO 30 J = 1, 8
            JJ = LM(J)
            IF (II.NE.JJ .AND. ID(II)+ID(JJ).NE.0) GO TO 30
            K = IA(II)
   10       IF (JA(K).EQ.JJ) GO TO 20
            K = K + 1
            GO TO 10
   20       CONTINUE
C$OMP ATOMIC
            A(K) = A(K) + S(I,J)
   30    CONTINUE
   40 CONTINUE
      END
C
      SUBROUTINE PCG (N, IA, JA, A, B, X, R, P, Q, D, MAXIT)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION IA(*), JA(*), A(*), B(*), X(*), R(*), P(*), Q(*), D(*)
      CALL AMUX (N, IA, JA, A, X, Q)
C$OMP PARALLEL DO PRIVATE(K)
      DO 20 I = 1, N
         DO 10 K = IA(I), IA(I+1)-1
            IF (JA(K).EQ.I) D(I) = 1.D0/A(K)
   10    CONTINUE
         R(I) = B(I) - Q(I)
         P(I) = D(I)*R(I)
   20 CONTINUE
      RHO = DOT(N,R,P)
      IT = 0
   30 IT = IT + 1
      CALL AMUX (N, IA, JA, A, P, Q)
      ALPHA = RHO/DOT(N,P,Q)
      RHO1 = 0.D0
C$OMP PARALLEL DO REDUCTION(+:RHO1)
      DO 40 I = 1, N
         X(I) = X(I) + ALPHA*P(I)
         R(I) = R(I) - ALPHA*Q(I)
         RHO1 = RHO1 + D(I)*R(I)**2
   40 CONTINUE
      IF (IT.GE.MAXIT .OR. RHO1.LT.1.D-28) RETURN
      BETA = RHO1/RHO
      RHO = RHO1
C$OMP PARALLEL DO
      DO 50 I = 1, N
         P(I) = D(I)*R(I) + BETA*P(I)
   50 CONTINUE
      GO TO 30
      END
C
      SUBROUTINE AMUX (N, IA, JA, A, X, Y)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION IA(*), JA(*), A(*), X(*), Y(*)
C$OMP PARALLEL DO PRIVATE(K,T)
      DO 20 I = 1, N
         T = 0.D0
         DO 10 K = IA(I), IA(I+1)-1
   10    T = T + A(K)*X(JA(K))
         Y(I) = T
   20 CONTINUE
      END
C
      DOUBLE PRECISION FUNCTION DOT (N, X, Y)
      DOUBLE PRECISION X(*), Y(*), S
      S = 0.D0
C$OMP PARALLEL DO REDUCTION(+:S)
      DO 10 I = 1, N
         S = S + X(I)*Y(I)
   10 CONTINUE
      DOT = S
      END
