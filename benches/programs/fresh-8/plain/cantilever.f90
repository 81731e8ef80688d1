! Large vibrations of a tapered cantilever: explicit dynamics with eight-node bricks
! of St Venant-Kirchhoff material and 2x2x2 Gauss quadrature.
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
  REAL(8) :: xe(3,8), ue(3,8), fe(3,8), b(3,8), jac(3,3), cof(3,3), f(3,3), strain(3,3), stress(3,3), p(3,3)
  REAL(8) :: det, tr
  INTEGER, PARAMETER :: nxt(3) = [2, 3, 1], prv(3) = [3, 1, 2]
  INTEGER :: e, g, a, i, j

  force = 0
  energy = 0
  DO e = 1, nel
    DO a = 1, 8
      xe(:,a) = xyz(:,conn(a,e))
      ue(:,a) = disp(:,conn(a,e))
    END DO
    fe = 0
    DO g = 1, 8
      jac = 0
      DO a = 1, 8
        DO j = 1, 3
          DO i = 1, 3
            jac(i,j) = jac(i,j) + xe(i,a)*dn(j,a,g)
          END DO
        END DO
      END DO
      DO j = 1, 3
        DO i = 1, 3
          cof(i,j) = jac(nxt(i),nxt(j))*jac(prv(i),prv(j)) - jac(nxt(i),prv(j))*jac(prv(i),nxt(j))
        END DO
      END DO
      det = jac(1,1)*cof(1,1) + jac(2,1)*cof(2,1) + jac(3,1)*cof(3,1)
      cof = cof/det
      ! shape function gradients and displacement gradient
      f = 0
      DO a = 1, 8
        DO j = 1, 3
          b(j,a) = cof(j,1)*dn(1,a,g) + cof(j,2)*dn(2,a,g) + cof(j,3)*dn(3,a,g)
          DO i = 1, 3
            f(i,j) = f(i,j) + ue(i,a)*b(j,a)
          END DO
        END DO
      END DO
      DO j = 1, 3
        DO i = 1, 3
          strain(i,j) = 0.5D0*(f(i,j) + f(j,i) + f(1,i)*f(1,j) + f(2,i)*f(2,j) + f(3,i)*f(3,j))
        END DO
      END DO
      tr = strain(1,1) + strain(2,2) + strain(3,3)
      stress = 2*mu*strain
      DO i = 1, 3
        stress(i,i) = stress(i,i) + lambda*tr
      END DO
      energy = energy + 0.5D0*det*SUM(stress*strain)
      DO j = 1, 3
        DO i = 1, 3
          p(i,j) = det*(stress(i,j) + f(i,1)*stress(1,j) + f(i,2)*stress(2,j) + f(i,3)*stress(3,j))
        END DO
      END DO
      DO a = 1, 8
        DO i = 1, 3
          fe(i,a) = fe(i,a) + p(i,1)*b(1,a) + p(i,2)*b(2,a) + p(i,3)*b(3,a)
        END DO
      END DO
    END DO
    DO a = 1, 8
      force(:,conn(a,e)) = force(:,conn(a,e)) + fe(:,a)
    END DO
  END DO
END SUBROUTINE internal_forces
