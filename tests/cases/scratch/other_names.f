! What a loop leaves in COMMON or in a saved local may be read under another name, by a callback or by the next call.
      PROGRAM NAMES
      INTEGER A(50), I, K1, K2, K3
      COMMON /ONE/ K1 /TWO/ K2(2) /THREE/ K3
      EXTERNAL SHOW
      DO 10 I = 1, 50
         A(I) = MOD(7*I, 11) - 4
   10 CONTINUE
      CALL LAID(A)
      PRINT *, K2(2)
      CALL HOOKED(A, SHOW)
      CALL DEAD(A)
      CALL KEEPS(A)
      CALL KEEPS(A)
      PRINT *, A
      END
      SUBROUTINE DEAD(A)
      INTEGER A(50)
      COMMON /ONE/ K1
      SAVE
! expect: threaded
      DO 10 I = 1, 50
         IF (A(I) .LE. 0) GO TO 10
         K1 = A(I) + I
         L = K1*K1
         A(I) = MOD(L, 13) - 4
   10 CONTINUE
      END
      SUBROUTINE LAID(A)
      INTEGER A(50)
      COMMON /TWO/ L1, L2
! expect: serial
      DO 10 I = 1, 50
         IF (A(I) .LT. 0) L2 = I
   10 CONTINUE
      END
      SUBROUTINE HOOKED(A, HOOK)
      INTEGER A(50)
      COMMON /THREE/ K3
! expect: serial
      DO 10 I = 1, 50
         IF (A(I) .LT. 0) K3 = I
   10 CONTINUE
      CALL HOOK
      END
      SUBROUTINE SHOW
      COMMON /THREE/ K3
      PRINT *, K3
      END
      SUBROUTINE KEEPS(A)
      INTEGER A(50)
      DATA LAST /0/
      PRINT *, LAST
! expect: serial
      DO 10 I = 1, 50
         IF (A(I) .LT. 0) LAST = I
   10 CONTINUE
      END
