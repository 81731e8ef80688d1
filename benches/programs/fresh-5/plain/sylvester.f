C     Solution of the Sylvester equation A X + X B = C with upper
C     triangular A and B, as in the method of Bartels and Stewart.
      PROGRAM SYLV
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=730, N=700, LD=M+3)
      COMMON /MATS/ A(LD,M), B(LD,N), C(LD,N)
      DO 20 J = 1, M
         DO 10 I = 1, J-1
            A(I,J) = -(1+MOD(3*I+7*J,19))/(15.0D0*M)
   10    CONTINUE
         A(J,J) = 1.5D0 + 0.1D0*MOD(J,7)
   20 CONTINUE
      DO 50 J = 1, N
         DO 30 I = 1, J-1
            B(I,J) = -(1+MOD(I*J,23))/(20.0D0*N)
   30    CONTINUE
         B(J,J) = 1.0D0 + 0.2D0*MOD(J,5)
         DO 40 I = 1, M
            C(I,J) = 1.0D0 + 0.1D0*MOD(5*I+13*J,31)
   40    CONTINUE
   50 CONTINUE
C     The lower triangles of A and B are never referenced.
      CALL TRSYL(M, N, A, LD, B, LD, C, LD)
      CHK = 0.0D0
      DO 70 J = 1, N
         DO 60 I = 1, M
            CHK = CHK + C(I,J)*(1+MOD(I+3*J,17))
   60    CONTINUE
   70 CONTINUE
      WRITE (*,'(ES20.12)') CHK, C(1,N)
      END

      SUBROUTINE TRSYL(M, N, A, LDA, B, LDB, C, LDC)
C     X overwrites C, column by column and from the bottom up.
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(LDA,*), B(LDB,*), C(LDC,*)
      DO 40 J = 1, N
         DO 30 I = M, 1, -1
            S = C(I,J)
            DO 10 K = I+1, M
               S = S - A(I,K)*C(K,J)
   10       CONTINUE
            DO 20 K = 1, J-1
               S = S - C(I,K)*B(K,J)
   20       CONTINUE
            C(I,J) = S/(A(I,I) + B(J,J))
   30    CONTINUE
   40 CONTINUE
      RETURN
      END
