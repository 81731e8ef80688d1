      PROGRAM RAISED
      INTEGER A(90), B(90), C(90)
      N = 90
      I = 1
   10 A(I) = I
      I = I + 1
      IF (I .LE. N) GO TO 10
      J = N
   20 IF (J .LT. 1) GO TO 30
      B(J) = 2*A(J)
      J = J - 1
      GO TO 20
   30 K = 1
      DO WHILE (K .LT. N + 1)
         C(K) = A(K) + B(K)
         K = K + 1
      END DO
      DO CONCURRENT (L = 1:N, MOD(L,2) .EQ. 0)
         C(L) = -C(L)
      END DO
      PRINT *, I, J, K, SUM(C)
      END
