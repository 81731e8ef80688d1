! Finite deformation of an aggregate of viscoelastic grains under cyclic shear: the 3 x 3
! deformation gradient and stress of every grain, with a servo on the mean shear stress.
MODULE aggregate
  IMPLICIT NONE
  INTEGER, PARAMETER :: ngrain = 21500
  REAL(KIND=8) :: f(3,3,ngrain), sig(3,3,ngrain), spin(3,ngrain), shear(ngrain)
  REAL(KIND=8), PARAMETER :: bulk = 5.0D0, relax = 0.03D0
CONTAINS

  SUBROUTINE deform(lmacro, dt, s12, energy)
    REAL(KIND=8), INTENT(IN) :: lmacro(3,3), dt
    REAL(KIND=8), INTENT(OUT) :: s12, energy
    REAL(KIND=8) :: l(3,3), fn(3,3), b(3,3), det, trb, s
    INTEGER :: g, i, j, k
    s12 = 0.0D0
    energy = 0.0D0
    DO g = 1, ngrain
      ! local velocity gradient: the imposed one plus the spin of the grain
      l = lmacro
      l(3,2) = l(3,2) + spin(1,g)
      l(2,3) = l(2,3) - spin(1,g)
      l(1,3) = l(1,3) + spin(2,g)
      l(3,1) = l(3,1) - spin(2,g)
      l(2,1) = l(2,1) + spin(3,g)
      l(1,2) = l(1,2) - spin(3,g)
      DO j = 1, 3
        DO i = 1, 3
          s = 0.0D0
          DO k = 1, 3
            s = s + l(i,k)*f(k,j,g)
          END DO
          fn(i,j) = f(i,j,g) + dt*s
        END DO
      END DO
      f(:,:,g) = fn
      ! left Cauchy-Green tensor
      DO j = 1, 3
        DO i = 1, 3
          b(i,j) = 0.0D0
          DO k = 1, 3
            b(i,j) = b(i,j) + fn(i,k)*fn(j,k)
          END DO
        END DO
      END DO
      det = det3(fn)
      trb = b(1,1) + b(2,2) + b(3,3)
      DO j = 1, 3
        DO i = 1, 3
          s = shear(g)/det*b(i,j)
          IF (i == j) s = s - shear(g)/det*trb/3 + bulk*(det - 1)
          sig(i,j,g) = sig(i,j,g) + relax*(s - sig(i,j,g))
          energy = energy + sig(i,j,g)**2
        END DO
      END DO
      s12 = s12 + sig(1,2,g)
    END DO
    s12 = s12/ngrain
  END SUBROUTINE deform

  PURE FUNCTION det3(a) RESULT(d)
    REAL(KIND=8), INTENT(IN) :: a(3,3)
    REAL(KIND=8) :: d
    d = a(1,1)*(a(2,2)*a(3,3) - a(2,3)*a(3,2)) &
      - a(1,2)*(a(2,1)*a(3,3) - a(2,3)*a(3,1)) &
      + a(1,3)*(a(2,1)*a(3,2) - a(2,2)*a(3,1))
  END FUNCTION det3

END MODULE aggregate

PROGRAM grains
  USE aggregate
  IMPLICIT NONE
  INTEGER, PARAMETER :: nstep = 3000
  REAL(KIND=8), PARAMETER :: dt = 2.0D-3
  REAL(KIND=8) :: lmacro(3,3), s12, energy, work, fsum
  INTEGER :: g, i, n
  f = 0.0D0
  sig = 0.0D0
  DO g = 1, ngrain
    shear(g) = 1.0D0 + 0.04D0*MOD(7*g, 23)
    DO i = 1, 3
      f(i,i,g) = 1.0D0
      spin(i,g) = 0.01D0*(MOD(g*(2*i + 3), 53 + 6*i) - 30)
    END DO
  END DO
  s12 = 0.0D0
  work = 0.0D0
  DO n = 1, nstep
    lmacro = 0.0D0
    lmacro(1,2) = 0.6D0*COS(2.5D0*n*dt) - 0.2D0*s12
    lmacro(1,1) = 0.03D0
    lmacro(3,3) = -0.03D0
    CALL deform(lmacro, dt, s12, energy)
    work = work + dt*energy
  END DO
  fsum = 0.0D0
  DO g = 1, ngrain
    fsum = fsum + (SUM(f(:,1,g)**2) + 2*SUM(f(2,:,g)**2))*(1 + MOD(g, 17))
  END DO
  PRINT '(ES20.12)', work, energy, fsum
END PROGRAM grains
