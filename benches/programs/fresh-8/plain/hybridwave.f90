! Upper-hybrid oscillation of a magnetized electron plasma: periodic particle-in-cell
! model with one space and two velocity dimensions and a relativistic Boris push.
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
  rho = 0d0
  wkin = 0d0
  do p = 1, np
     s = x(p)/dx
     j = min(int(s), ng - 1)
     f = s - j
     kick = -0.5d0*dt*((1 - f)*ex(j) + f*ex(j+1))
     vx = ux(p) + kick
     vy = uy(p)
     gam = sqrt(1 + vx*vx + vy*vy)
     wkin = wkin + (vx*vx + vy*vy)/(gam + 1)
     t = -0.5d0*dt*b0/gam
     r = 2*t/(1 + t*t)
     wx = vx + vy*t
     wy = vy - vx*t
     ux(p) = vx + wy*r + kick
     uy(p) = vy - wx*r
     x(p) = x(p) + dt*ux(p)/sqrt(1 + ux(p)**2 + uy(p)**2)
     if (x(p) < 0d0) x(p) = x(p) + boxlen
     if (x(p) >= boxlen) x(p) = x(p) - boxlen
     s = x(p)/dx
     j = min(int(s), ng - 1)
     f = s - j
     rho(j) = rho(j) + (1 - f)
     rho(j+1) = rho(j+1) + f
  enddo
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
