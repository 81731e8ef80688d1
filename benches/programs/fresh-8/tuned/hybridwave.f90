! Upper-hybrid oscillation of a magnetized electron plasma: periodic particle-in-cell
! model with one space and two velocity dimensions and a relativistic Boris push.
! Tuned: particles shared among threads and taken in strips; the vectorized push is split from
! the field look-up and from the deposit, which goes to a private charge array.
module plasma
  implicit none
  integer, parameter :: ng = 512, np = 300000
  double precision, parameter :: twopi = 6.283185307179586d0
  double precision, parameter :: dx = 0.05d0, boxlen = ng*dx, dt = 0.04d0, b0 = 0.8d0
  double precision :: x(np), ux(np), uy(np)
  double precision :: rho(0:ng), ex(0:ng)
end module plasma

program hybridwave
  use plasma
  implicit none
  integer :: it
  double precision :: wkin, wfield, sumkin, sumfield

  call load
  ex = 0d0
  sumkin = 0d0
  sumfield = 0d0
  do it = 1, 220
     call advance(wkin)
     call field(wfield)
     sumkin = sumkin + wkin
     sumfield = sumfield + wfield
  enddo
  print '(4es20.12)', sumkin, sumfield, sum(ux**2), sum(rho(0:ng-1)**2)
end program hybridwave

subroutine load
  use plasma
  implicit none
  integer :: p
  double precision :: s, speed, angle
  !$omp parallel do private(s, speed, angle)
  do p = 1, np
     s = mod(p*0.6180339887498949d0, 1d0)
     x(p) = boxlen*(s + 0.004d0*sin(3*twopi*s))
     speed = 0.15d0*sqrt(-2*log((p - 0.5d0)/np))
     angle = twopi*mod(p*0.4142135623730951d0, 1d0)
     ux(p) = speed*cos(angle)
     uy(p) = speed*sin(angle)
  enddo
end subroutine load

subroutine advance(wkin)
  use plasma
  implicit none
  double precision, intent(out) :: wkin
  integer :: p, j
  double precision :: s, f, kick, vx, vy, wx, wy, t, r, gam
  integer, parameter :: ns = 256
  integer :: p0, l, n, cell(ns)
  double precision :: frac(ns), e0(ns), e1(ns), en(ns), q(2,0:ng-1), xn
  rho = 0d0
  wkin = 0d0
  !$omp parallel default(private) shared(x, ux, uy, ex, rho) reduction(+:wkin)
  q = 0d0
  en = 0d0
  !$omp do schedule(static)
  do p0 = 0, np - 1, ns
     n = min(ns, np - p0)
     do l = 1, n
        s = x(p0+l)/dx
        cell(l) = min(int(s), ng - 1)
        frac(l) = s - cell(l)
     enddo
     do l = 1, n
        e0(l) = ex(cell(l))
        e1(l) = ex(cell(l)+1)
     enddo
     !$omp simd
     do l = 1, n
        p = p0 + l
        f = frac(l)
        kick = -0.5d0*dt*((1 - f)*e0(l) + f*e1(l))
        vx = ux(p) + kick
        vy = uy(p)
        gam = sqrt(1 + vx*vx + vy*vy)
        en(l) = en(l) + (vx*vx + vy*vy)/(gam + 1)
        t = -0.5d0*dt*b0/gam
        r = 2*t/(1 + t*t)
        wx = vx + vy*t
        wy = vy - vx*t
        ux(p) = vx + wy*r + kick
        uy(p) = vy - wx*r
        xn = x(p) + dt*ux(p)/sqrt(1 + ux(p)**2 + uy(p)**2)
        xn = xn + merge(boxlen, 0d0, xn < 0d0)
        xn = xn - merge(boxlen, 0d0, xn >= boxlen)
        x(p) = xn
        s = xn/dx
        cell(l) = min(int(s), ng - 1)
        frac(l) = s - cell(l)
     enddo
     do l = 1, n
        j = cell(l)
        q(1,j) = q(1,j) + (1 - frac(l))
        q(2,j) = q(2,j) + frac(l)
     enddo
  enddo
  !$omp end do nowait
  wkin = wkin + sum(en)
  !$omp critical
  rho(0:ng-1) = rho(0:ng-1) + q(1,:)
  rho(1:ng) = rho(1:ng) + q(2,:)
  !$omp end critical
  !$omp end parallel
  wkin = wkin*boxlen/np
end subroutine advance

subroutine field(wfield)
  use plasma
  implicit none
  double precision, intent(out) :: wfield
  integer :: j
  rho(0) = rho(0) + rho(ng)
  rho(ng) = rho(0)
  rho = 1 - rho*ng/np
  ex(0) = 0d0
  do j = 1, ng
     ex(j) = ex(j-1) + 0.5d0*dx*(rho(j-1) + rho(j))
  enddo
  ex = ex - sum(ex(1:ng))/ng
  wfield = 0.5d0*dx*sum(ex(1:ng)**2)
end subroutine field
