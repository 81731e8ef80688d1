! A callee fills complex work space as twice as many reals. With one too few, a part passes between iterations.
      PROGRAM PARTS
      COMPLEX W(6), V(6), A(6, 20)
! expect: threaded
      DO 20 K = 1, 20
         CALL FILL(12, K, W)
         DO 10 I = 1, 6
            A(I, K) = W(I)
   10    CONTINUE
   20 CONTINUE
      V(6) = 0
! expect: serial
      DO 40 K = 1, 20
         CALL FILL(11, K, V)
         DO 30 I = 1, 6
            A(I, K) = A(I, K) + V(I)
   30    CONTINUE
         V(6) = CMPLX(0, K)
   40 CONTINUE
      PRINT *, A
      END
      SUBROUTINE FILL(N, K, Y)
      REAL Y(*)
      DO 10 I = 1, N
         Y(I) = I + K
   10 CONTINUE
      END
