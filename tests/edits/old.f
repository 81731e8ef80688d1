C     SUMS, IN THE OLD MANNER                                           OLD00010
      PROGRAM OLD                                                       OLD00020
      DIMENSION A(5)                                                    OLD00030
      COMMON /SUMS/ TOTAL, N                                            OLD00040
      DATA A /2*1.5, -2.0, 2*0.25/                                      OLD00050
      SQ(X) = X*X                                                       OLD00060
      N = 5                                                             OLD00070
      TOTAL = 0.                                                        OLD00080
      DO 10 J = 1, 2                                                    OLD00090
      DO 10 I = 1, N                                                    OLD00100
   10 TOTAL = TOTAL + SQ( A(I) ) + AMAX1( A(I), FLOAT(J) ) + HALF(A(I)) OLD00110
      CALL SHOW                                                         OLD00120
      END                                                               OLD00130
      SUBROUTINE SHOW                                                   OLD00140
      COMMON /SUMS/ TOTAL, N                                            OLD00150
      DO 20 K = 1, 2                                                    OLD00160
C       TWICE                                                           OLD00170
        WRITE (6, 30) K, TOTAL                                          OLD00180
   20 CONTINUE                                                          OLD00190
   30 FORMAT (4H SUM, I2, F8.2)                                         OLD00200
      END                                                               OLD00210
      FUNCTION HALF(X)                                                  OLD00220
      HALF = X/2                                                        OLD00230
      END                                                               OLD00240
