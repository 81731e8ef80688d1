C     Wind-driven shallow water flow in a closed rotating basin:
C     leapfrog steps on a staggered grid with a Robert-Asselin filter.
      program basin
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /old/ ub(im,jm), vb(im,jm), eb(im,jm)
      common /geo/ h(im,jm), cor(jm), tau(jm)
      common /par/ dt, dx, grav, drag, smoth
      dt = 12.d0
      dx = 4000.d0
      grav = 9.81d0
      drag = 2.d-6
      smoth = 0.05d0
      nsteps = 500
      do 10 j = 1, jm
        cor(j) = 7.d-5 + 2.d-11*dx*j
        tau(j) = -2.d-7*cos(3.14159d0*j/jm)
        do 10 i = 1, im
          h(i,j) = 300.d0 + 0.3d0*i + 4*mod(i/40+j/30,6)
          e(i,j) = 1.5d0/(1.d0+((i-250)**2+(j-310)**2)/900.d0)
          u(i,j) = 0.d0
          v(i,j) = 0.d0
          eb(i,j) = e(i,j)
          ub(i,j) = 0.d0
          vb(i,j) = 0.d0
   10 continue
      do 20 n = 1, nsteps
        call fluxes
        call advanc
        call shift
   20 continue
      ekin = 0.d0
      epot = 0.d0
      do 30 j = 2, jm-1
        do 30 i = 2, im-1
          w = 1 + mod(2*i+5*j,19)
          ekin = ekin + w*h(i,j)*(u(i,j)**2+v(i,j)**2)
          epot = epot + w*grav*e(i,j)**2
   30 continue
      print '(es20.12)', ekin, epot
      end
c
      subroutine fluxes
c     volume transports through the west and south faces of each cell
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /geo/ h(im,jm), cor(jm), tau(jm)
      common /wrk/ fx(im,jm), fy(im,jm)
      do 10 j = 2, jm
        do 10 i = 2, im
          fx(i,j) = 0.5d0*(h(i,j)+e(i,j)+h(i-1,j)+e(i-1,j))*u(i,j)
          fy(i,j) = 0.5d0*(h(i,j)+e(i,j)+h(i,j-1)+e(i,j-1))*v(i,j)
   10 continue
      end
c
      subroutine advanc
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /old/ ub(im,jm), vb(im,jm), eb(im,jm)
      common /new/ uf(im,jm), vf(im,jm), ef(im,jm)
      common /geo/ h(im,jm), cor(jm), tau(jm)
      common /wrk/ fx(im,jm), fy(im,jm)
      common /par/ dt, dx, grav, drag, smoth
      dt2 = 2.d0*dt
      r = dt2/dx
      gx = grav/dx
      do 10 j = 2, jm-1
        do 10 i = 2, im-1
          ef(i,j) = eb(i,j) - r*(fx(i+1,j)-fx(i,j)+fy(i,j+1)-fy(i,j))
   10 continue
      do 20 j = 2, jm-1
        do 20 i = 2, im-1
          va = 0.25d0*(v(i,j)+v(i-1,j)+v(i,j+1)+v(i-1,j+1))
          ua = 0.25d0*(u(i,j)+u(i+1,j)+u(i,j-1)+u(i+1,j-1))
          uf(i,j) = ub(i,j) + dt2*(cor(j)*va - gx*(e(i,j)-e(i-1,j))
     1              + tau(j) - drag*ub(i,j))
          vf(i,j) = vb(i,j) - dt2*(cor(j)*ua + gx*(e(i,j)-e(i,j-1))
     1              + drag*vb(i,j))
   20 continue
c     no flow through the west and south walls
      do 30 j = 2, jm-1
        uf(2,j) = 0.d0
   30 continue
      do 40 i = 2, im-1
        vf(i,2) = 0.d0
   40 continue
      end
c
      subroutine shift
c     filter the middle time level and move the levels down
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /old/ ub(im,jm), vb(im,jm), eb(im,jm)
      common /new/ uf(im,jm), vf(im,jm), ef(im,jm)
      common /par/ dt, dx, grav, drag, smoth
      do 10 j = 2, jm-1
        do 10 i = 2, im-1
          ub(i,j) = u(i,j) + smoth*(uf(i,j)-2.d0*u(i,j)+ub(i,j))
          vb(i,j) = v(i,j) + smoth*(vf(i,j)-2.d0*v(i,j)+vb(i,j))
          eb(i,j) = e(i,j) + smoth*(ef(i,j)-2.d0*e(i,j)+eb(i,j))
          u(i,j) = uf(i,j)
          v(i,j) = vf(i,j)
          e(i,j) = ef(i,j)
   10 continue
      end
