! What is set before a loop made of GOTOs is still set within it, unless a jump can enter that loop further down.
      PROGRAM JUMPS
      INTEGER I, J, K, STEPS(40), W(2)
! expect: threaded
      DO 30 I = 1, 40
         J = I
         W(1) = 1
         STEPS(I) = 0
   10    IF (J .LE. 1) GO TO 30
         STEPS(I) = STEPS(I) + W(1)
         J = J/2
         GO TO 10
   30 CONTINUE
      PRINT *, STEPS
      J = 1
! expect: serial
      DO 60 I = 1, 40
         K = 0
         IF (MOD(I, 3) .EQ. 0) GO TO 50
         J = I
   40    STEPS(I) = STEPS(I) + J
   50    K = K + 1
         IF (K .LT. 3) GO TO 40
   60 CONTINUE
      PRINT *, STEPS
! expect: serial
      DO 90 I = 1, 40
         K = 0
   70    STEPS(I) = STEPS(I) + J
         J = I
         K = K + 1
         IF (K .LT. 3) GO TO 70
   90 CONTINUE
      PRINT *, STEPS
      END
