! Large vibrations of a tapered cantilever: explicit dynamics with eight-node bricks
! of St Venant-Kirchhoff material and 2x2x2 Gauss quadrature.
! Tuned: eight elements at a time with the element index innermost and the short loops unrolled;
! threads assemble into private force arrays.
PROGRAM cantilever
  IMPLICIT NONE
  INTEGER, PARAMETER :: ex = 61, ey = 15, ez = 13, nel = ex*ey*ez, nnod = (ex+1)*(ey+1)*(ez+1)
  INTEGER, PARAMETER :: corner(3,8) = RESHAPE([0,0,0, 1,0,0, 1,1,0, 0,1,0, 0,0,1, 1,0,1, 1,1,1, 0,1,1], [3,8])
  REAL(8), PARAMETER :: dt = 0.15D0
  REAL(8) :: xyz(3,nnod), disp(3,nnod), vel(3,nnod), force(3,nnod), invmass(nnod)
  REAL(8) :: dn(3,8,8), s(3), q(3), energy, work
  INTEGER :: conn(8,nel), i, j, k, a, g, n, istep

  DO g = 1, 8
    DO a = 1, 8
      s = 2*corner(:,a) - 1
      q = 1 + s*(2*corner(:,g) - 1)/SQRT(3D0)
      dn(:,a,g) = s*[q(2)*q(3), q(1)*q(3), q(1)*q(2)]/8
    END DO
  END DO
  DO k = 0, ez
    DO j = 0, ey
      DO i = 0, ex
        n = 1 + i + (ex+1)*(j + (ey+1)*k)
        xyz(:,n) = [1D0*i, j*(1 - 0.003D0*i), k*(1 - 0.004D0*i)]
        vel(:,n) = 0.05D0*(DBLE(i)/ex)**2*[0D0, 0.1D0*k, 1 - 0.1D0*j]
        invmass(n) = MERGE(0D0, 1D0, i == 0)
        IF (i == ex .OR. j == ey .OR. k == ez) CYCLE
        DO a = 1, 8
          conn(a,1+i+ex*(j+ey*k)) = n + corner(1,a) + (ex+1)*(corner(2,a) + (ey+1)*corner(3,a))
        END DO
      END DO
    END DO
  END DO

  disp = 0
  work = 0
  DO istep = 1, 130
    CALL internal_forces(nel, nnod, conn, xyz, disp, dn, 1.2D0, 0.8D0, force, energy)
    DO n = 1, nnod
      DO i = 1, 3
        vel(i,n) = vel(i,n) - dt*invmass(n)*force(i,n)
        disp(i,n) = disp(i,n) + dt*vel(i,n)
      END DO
    END DO
    work = work + energy
  END DO
  WRITE (*,'(3ES20.12)') work, SUM(disp**2), SUM(vel**2)
END PROGRAM cantilever

SUBROUTINE internal_forces(nel, nnod, conn, xyz, disp, dn, lambda, mu, force, energy)
  IMPLICIT NONE
  INTEGER, INTENT(IN) :: nel, nnod, conn(8,nel)
  REAL(8), INTENT(IN) :: xyz(3,nnod), disp(3,nnod), dn(3,8,8), lambda, mu
  REAL(8), INTENT(OUT) :: force(3,nnod), energy
  INTEGER, PARAMETER :: nl = 8
  REAL(8) :: xe(nl,3,8), ue(nl,3,8), fe(nl,3,8), en(nl)
  INTEGER :: e0, a, l, n

  force = 0
  energy = 0
  !$OMP PARALLEL DO PRIVATE(xe, ue, fe, en, n) REDUCTION(+:force, energy)
  DO e0 = 0, nel - 1, nl
    DO l = 1, nl
      DO a = 1, 8
        n = conn(a,MIN(e0 + l, nel))
        xe(l,:,a) = xyz(:,n)
        ue(l,:,a) = disp(:,n)
      END DO
    END DO
    CALL bricks(xe, ue, dn, lambda, mu, fe, en)
    DO l = 1, MIN(nl, nel - e0)
      energy = energy + en(l)
      DO a = 1, 8
        n = conn(a,e0+l)
        force(:,n) = force(:,n) + fe(l,:,a)
      END DO
    END DO
  END DO
END SUBROUTINE internal_forces

SUBROUTINE bricks(xe, ue, dn, lambda, mu, fe, en)
  IMPLICIT NONE
  INTEGER, PARAMETER :: nl = 8
  REAL(8), INTENT(IN) :: xe(nl,3,8), ue(nl,3,8), dn(3,8,8), lambda, mu
  REAL(8), INTENT(OUT) :: fe(nl,3,8), en(nl)
  REAL(8), DIMENSION(nl,3,3) :: jac, cof, f, strain, stress, p
  REAL(8) :: b(nl,3,8), det(nl), tr
  INTEGER, PARAMETER :: nxt(3) = [2, 3, 1], prv(3) = [3, 1, 2]
  INTEGER :: g, a, i, j, l

  fe = 0
  en = 0
  DO g = 1, 8
    DO j = 1, 3
      DO i = 1, 3
        !$OMP SIMD
        DO l = 1, nl
          jac(l,i,j) = xe(l,i,1)*dn(j,1,g) + xe(l,i,2)*dn(j,2,g) + xe(l,i,3)*dn(j,3,g) + xe(l,i,4)*dn(j,4,g) &
                     + xe(l,i,5)*dn(j,5,g) + xe(l,i,6)*dn(j,6,g) + xe(l,i,7)*dn(j,7,g) + xe(l,i,8)*dn(j,8,g)
        END DO
      END DO
    END DO
    !$OMP SIMD
    DO l = 1, nl
      DO j = 1, 3
        DO i = 1, 3
          cof(l,i,j) = jac(l,nxt(i),nxt(j))*jac(l,prv(i),prv(j)) - jac(l,nxt(i),prv(j))*jac(l,prv(i),nxt(j))
        END DO
      END DO
      det(l) = jac(l,1,1)*cof(l,1,1) + jac(l,2,1)*cof(l,2,1) + jac(l,3,1)*cof(l,3,1)
      cof(l,:,:) = cof(l,:,:)/det(l)
    END DO
    DO a = 1, 8
      !$OMP SIMD
      DO l = 1, nl
        b(l,:,a) = cof(l,:,1)*dn(1,a,g) + cof(l,:,2)*dn(2,a,g) + cof(l,:,3)*dn(3,a,g)
      END DO
    END DO
    DO j = 1, 3
      DO i = 1, 3
        !$OMP SIMD
        DO l = 1, nl
          f(l,i,j) = ue(l,i,1)*b(l,j,1) + ue(l,i,2)*b(l,j,2) + ue(l,i,3)*b(l,j,3) + ue(l,i,4)*b(l,j,4) &
                   + ue(l,i,5)*b(l,j,5) + ue(l,i,6)*b(l,j,6) + ue(l,i,7)*b(l,j,7) + ue(l,i,8)*b(l,j,8)
        END DO
      END DO
    END DO
    !$OMP SIMD PRIVATE(tr)
    DO l = 1, nl
      DO j = 1, 3
        DO i = 1, 3
          strain(l,i,j) = 0.5D0*(f(l,i,j) + f(l,j,i) + f(l,1,i)*f(l,1,j) + f(l,2,i)*f(l,2,j) + f(l,3,i)*f(l,3,j))
          stress(l,i,j) = 2*mu*strain(l,i,j)
        END DO
      END DO
      tr = strain(l,1,1) + strain(l,2,2) + strain(l,3,3)
      DO i = 1, 3
        stress(l,i,i) = stress(l,i,i) + lambda*tr
      END DO
      en(l) = en(l) + 0.5D0*det(l)*SUM(stress(l,:,:)*strain(l,:,:))
    END DO
    DO j = 1, 3
      !$OMP SIMD
      DO l = 1, nl
        p(l,:,j) = det(l)*(stress(l,:,j) + f(l,:,1)*stress(l,1,j) + f(l,:,2)*stress(l,2,j) + f(l,:,3)*stress(l,3,j))
      END DO
    END DO
    DO a = 1, 8
      !$OMP SIMD
      DO l = 1, nl
        fe(l,:,a) = fe(l,:,a) + p(l,:,1)*b(l,1,a) + p(l,:,2)*b(l,2,a) + p(l,:,3)*b(l,3,a)
      END DO
    END DO
  END DO
END SUBROUTINE bricks
