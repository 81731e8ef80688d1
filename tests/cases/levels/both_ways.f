C     FILL is called from a threaded loop and from outside any region.
      SUBROUTINE FILL(X, NUMBEROFELEMENTSINTHEVECTOR, S)
      DOUBLE PRECISION X(NUMBEROFELEMENTSINTHEVECTOR), S
C     ! level: no caller's loop is on threads
      DO 10 I = 1, NUMBEROFELEMENTSINTHEVECTOR
         X(I) = SQRT(S + I)
   10 CONTINUE
      END
      PROGRAM BOTH
      DOUBLE PRECISION A(50,4000), B(200000)
      COMMON /GRIDS/ A, B
C     ! level: threaded
      DO 20 J = 1, 4000
         CALL FILL(A(1,J), 50, DBLE(J))
   20 CONTINUE
      CALL FILL(B, 200000, 2D0)
      PRINT *, A(3,3000), B(150000)
      END
