C     A flag in COMMON, a jump over output, and a work array that
C     becomes THREADPRIVATE.
      PROGRAM TIMERS
      INTEGER A(8,10), I, J, K, IPRINT
      LOGICAL TIMING
      COMMON /FLAGS/ TIMING, IPRINT
      DO 5 J = 1, 10
      DO 5 I = 1, 8
    5 A(I,J) = I*J
      DO 20 K = 1, 4
        TIMING = K .EQ. 2
        IPRINT = 0
        IF (K .EQ. 3) IPRINT = 1
        CALL SWEEP(A)
   20 CONTINUE
      PRINT *, A
      END
      SUBROUTINE SWEEP(A)
      INTEGER A(8,10), J, LEVEL
      LOGICAL ON
      COMMON /FLAGS/ ON, LEVEL
      ! expect: threaded
      DO 10 J = 1, 10
        IF (LEVEL .EQ. 0) GO TO 8
        WRITE (6, 100) J
  100   FORMAT (I4)
    8   CALL FLIP(A(1,J))
   10 CONTINUE
      END
      SUBROUTINE FLIP(V)
      INTEGER V(8), W(8), I, IPRINT
      LOGICAL TIMING
      COMMON /FLAGS/ TIMING, IPRINT
      COMMON /WORK/ W
      IF (TIMING) CALL TICK
      DO 10 I = 1, 8
   10 W(I) = V(9-I)
      DO 20 I = 1, 8
   20 V(I) = W(I) + I
      IF (TIMING) CALL TICK
      END
      SUBROUTINE TICK
      INTEGER N
      SAVE N
      DATA N /0/
      N = N + 1
      PRINT *, N
      END
