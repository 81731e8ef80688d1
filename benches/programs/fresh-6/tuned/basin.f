C     Wind-driven shallow water flow in a closed rotating basin:
C     leapfrog steps on a staggered grid with a Robert-Asselin filter.
C     Tuned: the sweeps are fused column by column, the fluxes and the
C     new time level shrink to scalars and two columns, and blocks of
C     time steps are skewed and pipelined across the threads.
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
      call march(nsteps)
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
      subroutine march(nsteps)
c     each step of a block trails the one before by two columns;
c     jb must be at least 2*nb
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571, nb=6, jb=24)
      dimension f(im,3,0:1,0:nb-1)
      nblk = (nsteps+nb-1)/nb
      ntil = (jm+2*nb)/jb + 1
c$omp parallel do ordered(2) schedule(static,1) private(f, j, k)
      do nn = 1, nblk
        do jt = 1, ntil
c$omp ordered depend(sink:nn-1,jt) depend(sink:nn-1,jt+1)
          do js = (jt-1)*jb+2, jt*jb+1
            do n = 0, min(nb, nsteps-(nn-1)*nb)-1
              j = js - 2*n
              k = iand(j,1)
              if (j .ge. 2 .and. j .lt. jm) call advanc(j, f(1,1,k,n))
              if (j .gt. 2 .and. j .le. jm)
     1          call shift(j-1, f(1,1,1-k,n))
            end do
          end do
c$omp ordered depend(source)
        end do
      end do
      end
c
      subroutine advanc(j, f)
c     f returns the new u, v and e of column j
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /old/ ub(im,jm), vb(im,jm), eb(im,jm)
      common /geo/ h(im,jm), cor(jm), tau(jm)
      common /par/ dt, dx, grav, drag, smoth
      dimension f(im,3)
      dt2 = 2.d0*dt
      r = dt2/dx
      gx = grav/dx
c$omp simd private(d, fw, fe, fs, fn, ua, va)
      do i = 2, im-1
        d = h(i,j) + e(i,j)
        fw = 0.5d0*(d+h(i-1,j)+e(i-1,j))*u(i,j)
        fe = 0.5d0*(h(i+1,j)+e(i+1,j)+d)*u(i+1,j)
        fs = 0.5d0*(d+h(i,j-1)+e(i,j-1))*v(i,j)
        fn = 0.5d0*(h(i,j+1)+e(i,j+1)+d)*v(i,j+1)
        va = 0.25d0*(v(i,j)+v(i-1,j)+v(i,j+1)+v(i-1,j+1))
        ua = 0.25d0*(u(i,j)+u(i+1,j)+u(i,j-1)+u(i+1,j-1))
        f(i,1) = ub(i,j) + dt2*(cor(j)*va - gx*(e(i,j)-e(i-1,j))
     1           + tau(j) - drag*ub(i,j))
        f(i,2) = vb(i,j) - dt2*(cor(j)*ua + gx*(e(i,j)-e(i,j-1))
     1           + drag*vb(i,j))
        f(i,3) = eb(i,j) - r*(fe-fw+fn-fs)
      end do
c     no flow through the west and south walls
      f(2,1) = 0.d0
      if (j .eq. 2) f(:,2) = 0.d0
      end
c
      subroutine shift(j, f)
c     filter the middle time level of column j and move the levels down
      implicit double precision (a-h,o-z)
      parameter (im=642, jm=571)
      common /now/ u(im,jm), v(im,jm), e(im,jm)
      common /old/ ub(im,jm), vb(im,jm), eb(im,jm)
      common /par/ dt, dx, grav, drag, smoth
      dimension f(im,3)
c$omp simd
      do i = 2, im-1
        ub(i,j) = u(i,j) + smoth*(f(i,1)-2.d0*u(i,j)+ub(i,j))
        vb(i,j) = v(i,j) + smoth*(f(i,2)-2.d0*v(i,j)+vb(i,j))
        eb(i,j) = e(i,j) + smoth*(f(i,3)-2.d0*e(i,j)+eb(i,j))
        u(i,j) = f(i,1)
        v(i,j) = f(i,2)
        e(i,j) = f(i,3)
      end do
      end
