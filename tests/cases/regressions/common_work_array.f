      PROGRAM P
      REAL*8 A(300,3000)
      DO 10 J = 1, 3000
         CALL FILL(J, 300)
         CALL USEIT(A(1,J), 300)
   10 CONTINUE
      PRINT *, SUM(A)
      END
      SUBROUTINE FILL(J, N)
      REAL*8 W
      COMMON /WORK/ W(500)
      DO 10 I = 1, N
   10 W(I) = I + J
      END
      SUBROUTINE USEIT(X, N)
      REAL*8 W, X(N)
      COMMON /WORK/ W(500)
      DO 10 I = 1, N
   10 X(I) = W(N+1-I)
      END
