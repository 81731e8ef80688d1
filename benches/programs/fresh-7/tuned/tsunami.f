c     Tsunami crossing a shelf: forward-backward shallow-water steps on
c     a staggered grid, with a record of the highest water level.
c     Tuned: the four sweeps are fused with a lag, the work arrays are
c     shrunk to two columns, and blocks of time steps are skewed and
c     pipelined over the threads.
      program tsunam
      implicit none
      integer im, jm
      parameter (im=902, jm=765)
      double precision e, u, v, h, emax, g, dtdx, visc, drag
      common /state/ e(im,jm), u(im,jm), v(im,jm), h(im,jm),
     +               emax(im,jm)
      common /const/ g, dtdx, visc, drag
      double precision r2, s1, s2, s3
      integer i, j
      g = 9.81d0
      dtdx = 2.0d-3
      visc = 0.02d0
      drag = 1.0d-4
      do j = 1, jm
        do i = 1, im
          r2 = ((i-380)/30.d0)**2 + ((j-350)/70.d0)**2
          e(i,j) = 3.d0/(1.d0+r2)**2
          h(i,j) = 4000.d0 - 4.d0*i + 20.d0*mod(i/40+j/25, 6)
          u(i,j) = 0.d0
          v(i,j) = 0.d0
          emax(i,j) = e(i,j)
        enddo
      enddo
      call run(330)
      s1 = 0.d0
      s2 = 0.d0
      s3 = 0.d0
      do j = 1, jm
        do i = 1, im
          s1 = s1 + e(i,j)**2*(1+mod(i+3*j,11))
          s2 = s2 + h(i,j)*(u(i,j)**2 + 2.d0*v(i,j)**2)
          s3 = s3 + emax(i,j)
        enddo
      enddo
      write (*,'(es20.12)') s1, s2, s3
      end

      subroutine run(nstep)
      implicit none
      integer im, jm
      parameter (im=902, jm=765)
      double precision e, u, v, h, emax, g, dtdx, visc, drag
      common /state/ e(im,jm), u(im,jm), v(im,jm), h(im,jm),
     +               emax(im,jm)
      common /const/ g, dtdx, visc, drag
c     Each step of a block trails the one before by lag columns, and a
c     tile must be at least as wide as a block's whole lag.
      integer nb, lag, jb
      parameter (nb=4, lag=3, jb=24)
      double precision fx(im), fy(im,0:1,nb), un(im,0:1,nb),
     +                 vn(im,0:1,nb), gd, dx, vi, dr
      integer nstep, n, i, j, nn, jt, js, k, l, nblk, ntil
      nblk = (nstep+nb-1)/nb
      ntil = (jm+1+lag*nb)/jb + 1
      gd = g*dtdx
      dx = dtdx
      vi = visc
      dr = 1.d0 - drag
c$omp parallel do ordered(2) schedule(static,1)
c$omp&private(fx, fy, un, vn, j, k, l) firstprivate(gd, dx, vi, dr)
      do nn = 1, nblk
       do jt = 1, ntil
c$omp ordered depend(sink:nn-1,jt) depend(sink:nn-1,jt+1)
        do js = (jt-1)*jb+1, jt*jb
         do n = 1, min(nb, nstep-(nn-1)*nb)
          j = js - lag*(n-1)
          k = iand(j, 1)
          l = 1 - k
c         fluxes and continuity in column j
          if (j .eq. 1) then
           do i = 2, im-1
            fy(i,k,n) = .5d0*v(i,j)*(h(i,j)+e(i,j)+h(i,j+1)+e(i,j+1))
           enddo
          else if (j .ge. 2 .and. j .le. jm-1) then
c$omp simd
           do i = 1, im-1
            fx(i) = .5d0*u(i,j)*(h(i,j)+e(i,j)+h(i+1,j)+e(i+1,j))
            fy(i,k,n) = .5d0*v(i,j)*(h(i,j)+e(i,j)+h(i,j+1)+e(i,j+1))
           enddo
c$omp simd
           do i = 2, im-1
            e(i,j) = e(i,j) - dx*(fx(i)-fx(i-1)+fy(i,k,n)-fy(i,l,n))
            emax(i,j) = max(emax(i,j), e(i,j))
           enddo
          endif
c         momentum one column behind, copy-back two behind
          j = j - 1
          if (j .ge. 2 .and. j .le. jm-1) then
c$omp simd
           do i = 2, im-1
            un(i,l,n) = dr*u(i,j) - gd*(e(i+1,j)-e(i,j))
     +        + vi*(u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1)-4.d0*u(i,j))
            vn(i,l,n) = dr*v(i,j) - gd*(e(i,j+1)-e(i,j))
     +        + vi*(v(i-1,j)+v(i+1,j)+v(i,j-1)+v(i,j+1)-4.d0*v(i,j))
           enddo
          endif
          j = j - 1
          if (j .ge. 2 .and. j .le. jm-1) then
           do i = 2, im-1
            u(i,j) = un(i,k,n)
            v(i,j) = vn(i,k,n)
           enddo
          endif
         enddo
        enddo
c$omp ordered depend(source)
       enddo
      enddo
      end
