C     Labelled loops, another view of a COMMON block, a jump into an IF.
      PROGRAM H
      REAL A(4,6)
      LOGICAL D
      COMMON /C/ D, N
      DATA A /24*1./
      DO 99 K = 1, 2
      D = K .EQ. 2
      N = 0
      IF (K .EQ. 1) GO TO 5
      PRINT *, 'SECOND'
      ! expect: threaded
    5 DO 10 J = 1, 6
      DO 10 I = 1, 4
        IF (D) PRINT *, I, J
   10 A(I,J) = A(I,J) + I*J
      DO 20 J = 2, 6
      ! expect: threaded
      DO 20 I = 1, 4
        IF (D) PRINT *, I, J
   20 A(I,J) = A(I,J-1) + 1
      ! expect: serial
      DO 30 J = 1, 6
        CALL VIEW(A(1,J), J)
   30 CONTINUE
      D = .FALSE.
      ! expect: serial
      DO 40 J = 1, 6
        CALL INTO(A(1,J), J)
   40 CONTINUE
   99 CONTINUE
      PRINT *, A, I, J
      END
      SUBROUTINE VIEW(X, J)
      LOGICAL D
      COMMON /C/ D, N
      IF (N .GT. 0) PRINT *, X
      IF (J .EQ. 3) CALL POKE
      END
      SUBROUTINE POKE
      COMMON /C/ M(2)
      M(2) = 1
      END
      SUBROUTINE INTO(X, J)
      LOGICAL D
      COMMON /C/ D, N
      IF (J .GT. 3) GO TO 7
      IF (D) THEN
    7   IF (J .GT. 1) PRINT *, J
      END IF
      X = X + 1
      END
