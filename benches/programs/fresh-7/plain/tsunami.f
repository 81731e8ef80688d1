c     Tsunami crossing a shelf: forward-backward shallow-water steps on
c     a staggered grid, with a record of the highest water level.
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
      double precision fx, fy, un, vn
      common /work/ fx(im,jm), fy(im,jm), un(im,jm), vn(im,jm)
      integer nstep, n, i, j
      do n = 1, nstep
c       volume fluxes through the east and north faces
        do j = 1, jm-1
          do i = 1, im-1
            fx(i,j) = .5d0*u(i,j)*(h(i,j)+e(i,j)+h(i+1,j)+e(i+1,j))
            fy(i,j) = .5d0*v(i,j)*(h(i,j)+e(i,j)+h(i,j+1)+e(i,j+1))
          enddo
        enddo
c       continuity
        do j = 2, jm-1
          do i = 2, im-1
            e(i,j) = e(i,j) - dtdx*(fx(i,j)-fx(i-1,j)+fy(i,j)-fy(i,j-1))
          enddo
        enddo
c       momentum
        do j = 2, jm-1
          do i = 2, im-1
            un(i,j) = (1.d0-drag)*u(i,j) - g*dtdx*(e(i+1,j)-e(i,j))
     +        + visc*(u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1)-4.d0*u(i,j))
            vn(i,j) = (1.d0-drag)*v(i,j) - g*dtdx*(e(i,j+1)-e(i,j))
     +        + visc*(v(i-1,j)+v(i+1,j)+v(i,j-1)+v(i,j+1)-4.d0*v(i,j))
          enddo
        enddo
c       new time level becomes the old one
        do j = 2, jm-1
          do i = 2, im-1
            u(i,j) = un(i,j)
            v(i,j) = vn(i,j)
            emax(i,j) = max(emax(i,j), e(i,j))
          enddo
        enddo
      enddo
      end
