! Finite deformation of an aggregate of viscoelastic grains under cyclic shear: the 3 x 3
! deformation gradient and stress of every grain, with a servo on the mean shear stress.
! Tuned: the short loops are unrolled and fused; strips of grains run in parallel, copied into
! transposed work arrays so that the arithmetic vectorizes across the grains.
MODULE aggregate
  IMPLICIT NONE
  INTEGER, PARAMETER :: ngrain = 21500
  REAL(KIND=8) :: f(3,3,ngrain), sig(3,3,ngrain), spin(3,ngrain), shear(ngrain)
  REAL(KIND=8), PARAMETER :: bulk = 5.0D0, relax = 0.03D0
CONTAINS

  SUBROUTINE deform(lmacro, dt, s12, energy)
    REAL(KIND=8), INTENT(IN) :: lmacro(3,3), dt
    REAL(KIND=8), INTENT(OUT) :: s12, energy
    REAL(KIND=8) :: f11, f21, f31, f12, f22, f32, f13, f23, f33
    REAL(KIND=8) :: l12, l13, l21, l23, l31, l32, det, trb, b11, b22, b33, b12, b13, b23, c, p
    REAL(KIND=8) :: ft(64,3,3), st(64,3,3)
    INTEGER :: g, m, nm
    s12 = 0.0D0
    energy = 0.0D0
    !$OMP PARALLEL DO DEFAULT(PRIVATE) SHARED(f, sig, spin, shear) FIRSTPRIVATE(lmacro, dt) REDUCTION(+:s12, energy)
    DO g = 0, ngrain - 1, 64
      nm = MIN(64, ngrain - g)
      DO m = 1, nm
        ft(m,1,1) = f(1,1,g+m); ft(m,2,1) = f(2,1,g+m); ft(m,3,1) = f(3,1,g+m)
        ft(m,1,2) = f(1,2,g+m); ft(m,2,2) = f(2,2,g+m); ft(m,3,2) = f(3,2,g+m)
        ft(m,1,3) = f(1,3,g+m); ft(m,2,3) = f(2,3,g+m); ft(m,3,3) = f(3,3,g+m)
        st(m,1,1) = sig(1,1,g+m); st(m,2,1) = sig(2,1,g+m); st(m,3,1) = sig(3,1,g+m)
        st(m,1,2) = sig(1,2,g+m); st(m,2,2) = sig(2,2,g+m); st(m,3,2) = sig(3,2,g+m)
        st(m,1,3) = sig(1,3,g+m); st(m,2,3) = sig(2,3,g+m); st(m,3,3) = sig(3,3,g+m)
      END DO
      !$OMP SIMD REDUCTION(+:s12, energy) PRIVATE(f11, f21, f31, f12, f22, f32, f13, f23, f33) &
      !$OMP PRIVATE(l12, l13, l21, l23, l31, l32, det, trb, b11, b22, b33, b12, b13, b23, c, p)
      DO m = 1, nm
        l32 = lmacro(3,2) + spin(1,g+m)
        l23 = lmacro(2,3) - spin(1,g+m)
        l13 = lmacro(1,3) + spin(2,g+m)
        l31 = lmacro(3,1) - spin(2,g+m)
        l21 = lmacro(2,1) + spin(3,g+m)
        l12 = lmacro(1,2) - spin(3,g+m)
        f11 = ft(m,1,1) + dt*(lmacro(1,1)*ft(m,1,1) + l12*ft(m,2,1) + l13*ft(m,3,1))
        f21 = ft(m,2,1) + dt*(l21*ft(m,1,1) + lmacro(2,2)*ft(m,2,1) + l23*ft(m,3,1))
        f31 = ft(m,3,1) + dt*(l31*ft(m,1,1) + l32*ft(m,2,1) + lmacro(3,3)*ft(m,3,1))
        f12 = ft(m,1,2) + dt*(lmacro(1,1)*ft(m,1,2) + l12*ft(m,2,2) + l13*ft(m,3,2))
        f22 = ft(m,2,2) + dt*(l21*ft(m,1,2) + lmacro(2,2)*ft(m,2,2) + l23*ft(m,3,2))
        f32 = ft(m,3,2) + dt*(l31*ft(m,1,2) + l32*ft(m,2,2) + lmacro(3,3)*ft(m,3,2))
        f13 = ft(m,1,3) + dt*(lmacro(1,1)*ft(m,1,3) + l12*ft(m,2,3) + l13*ft(m,3,3))
        f23 = ft(m,2,3) + dt*(l21*ft(m,1,3) + lmacro(2,2)*ft(m,2,3) + l23*ft(m,3,3))
        f33 = ft(m,3,3) + dt*(l31*ft(m,1,3) + l32*ft(m,2,3) + lmacro(3,3)*ft(m,3,3))
        ft(m,1,1) = f11; ft(m,2,1) = f21; ft(m,3,1) = f31
        ft(m,1,2) = f12; ft(m,2,2) = f22; ft(m,3,2) = f32
        ft(m,1,3) = f13; ft(m,2,3) = f23; ft(m,3,3) = f33
        b11 = f11*f11 + f12*f12 + f13*f13
        b12 = f11*f21 + f12*f22 + f13*f23
        b22 = f21*f21 + f22*f22 + f23*f23
        b13 = f11*f31 + f12*f32 + f13*f33
        b23 = f21*f31 + f22*f32 + f23*f33
        b33 = f31*f31 + f32*f32 + f33*f33
        det = f11*(f22*f33 - f23*f32) - f12*(f21*f33 - f23*f31) + f13*(f21*f32 - f22*f31)
        trb = b11 + b22 + b33
        c = shear(g+m)/det
        p = bulk*(det - 1) - c*trb/3
        st(m,1,1) = st(m,1,1) + relax*(c*b11 + p - st(m,1,1))
        st(m,2,1) = st(m,2,1) + relax*(c*b12 - st(m,2,1))
        st(m,3,1) = st(m,3,1) + relax*(c*b13 - st(m,3,1))
        st(m,1,2) = st(m,1,2) + relax*(c*b12 - st(m,1,2))
        st(m,2,2) = st(m,2,2) + relax*(c*b22 + p - st(m,2,2))
        st(m,3,2) = st(m,3,2) + relax*(c*b23 - st(m,3,2))
        st(m,1,3) = st(m,1,3) + relax*(c*b13 - st(m,1,3))
        st(m,2,3) = st(m,2,3) + relax*(c*b23 - st(m,2,3))
        st(m,3,3) = st(m,3,3) + relax*(c*b33 + p - st(m,3,3))
        energy = energy + ((st(m,1,1)**2 + st(m,2,1)**2 + st(m,3,1)**2) &
                        + (st(m,1,2)**2 + st(m,2,2)**2 + st(m,3,2)**2) &
                        + (st(m,1,3)**2 + st(m,2,3)**2 + st(m,3,3)**2))
        s12 = s12 + st(m,1,2)
      END DO
      DO m = 1, nm
        f(1,1,g+m) = ft(m,1,1); f(2,1,g+m) = ft(m,2,1); f(3,1,g+m) = ft(m,3,1)
        f(1,2,g+m) = ft(m,1,2); f(2,2,g+m) = ft(m,2,2); f(3,2,g+m) = ft(m,3,2)
        f(1,3,g+m) = ft(m,1,3); f(2,3,g+m) = ft(m,2,3); f(3,3,g+m) = ft(m,3,3)
        sig(1,1,g+m) = st(m,1,1); sig(2,1,g+m) = st(m,2,1); sig(3,1,g+m) = st(m,3,1)
        sig(1,2,g+m) = st(m,1,2); sig(2,2,g+m) = st(m,2,2); sig(3,2,g+m) = st(m,3,2)
        sig(1,3,g+m) = st(m,1,3); sig(2,3,g+m) = st(m,2,3); sig(3,3,g+m) = st(m,3,3)
      END DO
    END DO
    s12 = s12/ngrain
  END SUBROUTINE deform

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
