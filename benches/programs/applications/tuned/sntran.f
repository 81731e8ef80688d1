c     sntran: multigroup x-y-z discrete ordinates eigenvalue code.
c     diamond difference with set-to-zero fixup, vacuum boundaries.
      program sntran
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision, allocatable :: flux(:,:), src(:,:), fis(:)
      integer, allocatable :: mat(:)
      double precision xk, fold, fnew, leak, tleak
      integer nc, ig, iout, nfix
      it = min(mxi, 28 + command_argument_count())
      jt = it
      kt = it - 4
      ng = min(mxg, 4 + command_argument_count())
      idbg = command_argument_count()/4
      nc = it*jt*kt
      allocate (flux(nc,ng), src(nc,ng), fis(nc), mat(nc))
      call quadr(3)
      call xsgen
      call geom(mat)
      flux = 1.d0
      xk = 1.d0
      nfix = 0
      call fissn(nc, mat, flux, fis, fold)
      iout = 0
  100 iout = iout + 1
      call source(nc, mat, flux, fis, xk, src)
      tleak = 0.d0
c$omp parallel do private(leak) reduction(+:tleak,nfix)
c$omp& schedule(dynamic)
      do 110 ig = 1, ng
         call sweep(ig, mat, src(1,ig), flux(1,ig), leak, nfix)
         tleak = tleak + leak
         if (idbg .gt. 0) write (*,*) 'group', ig, ' leakage', leak
  110 continue
      call fissn(nc, mat, flux, fis, fnew)
      xk = xk*fnew/fold
      if (abs(fnew/fold - 1.d0) .lt. 1.d-7) go to 120
      fold = fnew
      if (iout .lt. 12) go to 100
  120 write (*,900) 'k-eff  ', xk
      write (*,900) 'leakage', tleak
      do 130 ig = 1, ng
         write (*,900) 'flux   ', sum(flux(:,ig))/nc
  130 continue
      write (*,'(1x,a,2i10)') 'outers, fixups', iout, nfix
  900 format (1x,a,1pe22.13)
      end
c
c     equal-weight product quadrature on one octant
      subroutine quadr(n)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision amu, eta, xi, wt
      common /quad/ amu(mxa), eta(mxa), xi(mxa), wt(mxa)
      integer n, i, j
      double precision c, s, az
      mm = 0
      do 20 i = 1, n
         c = (i - 0.5d0)/n
         s = sqrt(1.d0 - c*c)
         do 10 j = 1, n
            az = 1.570796326794897d0*(j - 0.5d0)/n
            mm = mm + 1
            amu(mm) = s*cos(az)
            eta(mm) = s*sin(az)
            xi(mm) = c
            wt(mm) = 0.125d0/(n*n)
   10    continue
   20 continue
      end
c
c     materials: 1 fuel, 2 moderator, 3 absorber
      subroutine xsgen
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision sigt, sigf, sigs, chi
      common /xsec/ sigt(3,mxg), sigf(3,mxg), sigs(3,mxg,mxg), chi(mxg)
      integer m, ig, jg
      double precision c(3), t(3)
      data c /0.80d0, 0.97d0, 0.30d0/, t /0.30d0, 0.25d0, 0.90d0/
      do 30 ig = 1, ng
         chi(ig) = 0.5d0**ig/(1.d0 - 0.5d0**ng)
         do 20 m = 1, 3
            sigt(m,ig) = t(m)*(1.d0 + 0.4d0*(ig - 1))
            sigf(m,ig) = 0.d0
            do 10 jg = 1, ng
               sigs(m,ig,jg) = 0.d0
   10       continue
            sigs(m,ig,ig) = 0.7d0*c(m)*sigt(m,ig)
            sigs(m,ig,min(ig+1,ng)) = sigs(m,ig,min(ig+1,ng))
     +                              + 0.3d0*c(m)*sigt(m,ig)
   20    continue
         sigf(1,ig) = 0.07d0*ig
   30 continue
      end
c
      subroutine geom(mat)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      integer mat(it,jt,kt), i, j, k
      do 30 k = 1, kt
         do 20 j = 1, jt
            do 10 i = 1, it
               mat(i,j,k) = 2
               if (min(i,j,k,it+1-i,jt+1-j,kt+1-k) .le. 4) go to 10
               mat(i,j,k) = 1
               if (mod(i,6).eq.0 .and. mod(j,6).eq.0 .and. 2*k.gt.kt)
     +            mat(i,j,k) = 3
   10       continue
   20    continue
   30 continue
      end
c
      subroutine fissn(nc, mat, flux, fis, tot)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision sigt, sigf, sigs, chi
      common /xsec/ sigt(3,mxg), sigf(3,mxg), sigs(3,mxg,mxg), chi(mxg)
      integer nc, mat(*), l, ig
      double precision flux(nc,*), fis(*), tot
      tot = 0.d0
c$omp parallel do private(ig) reduction(+:tot)
      do 20 l = 1, nc
         fis(l) = 0.d0
         do 10 ig = 1, ng
            fis(l) = fis(l) + sigf(mat(l),ig)*flux(l,ig)
   10    continue
         tot = tot + fis(l)
   20 continue
      end
c
      subroutine source(nc, mat, flux, fis, xk, src)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision sigt, sigf, sigs, chi
      common /xsec/ sigt(3,mxg), sigf(3,mxg), sigs(3,mxg,mxg), chi(mxg)
      integer nc, mat(*), l, ig, jg
      double precision flux(nc,*), fis(*), xk, src(nc,*)
c$omp parallel do private(l,jg)
      do 40 ig = 1, ng
         do 10 l = 1, nc
            src(l,ig) = chi(ig)*fis(l)/xk
   10    continue
         do 30 jg = 1, ng
            do 20 l = 1, nc
               src(l,ig) = src(l,ig) + sigs(mat(l),jg,ig)*flux(l,jg)
   20       continue
   30    continue
   40 continue
      end
c
c     all octants and angles of one group
      subroutine sweep(ig, mat, src, flux, leak, nfix)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision amu, eta, xi, wt
      common /quad/ amu(mxa), eta(mxa), xi(mxa), wt(mxa)
      double precision sigt, sigf, sigs, chi
      common /xsec/ sigt(3,mxg), sigf(3,mxg), sigs(3,mxg,mxg), chi(mxg)
      double precision psij, psik
      common /edge/ psij(mxi), psik(mxi,mxi)
c$omp threadprivate (/edge/)
      integer ig, mat(it,jt,kt), nfix, io, m, i, j, k, kk, is, js, ks
      double precision src(it,jt,kt), flux(it,jt,kt), leak
      flux = 0.d0
      leak = 0.d0
      do 70 io = 0, 7
         is = 1 - 2*mod(io,2)
         js = 1 - 2*mod(io/2,2)
         ks = 1 - 2*(io/4)
         do 60 m = 1, mm
            do 20 j = 1, jt
               do 10 i = 1, it
                  psik(i,j) = 0.d0
   10          continue
   20       continue
            do 30 kk = 1, kt
               k = kk
               if (ks .lt. 0) k = kt + 1 - kk
               call plane(m, is, js, sigt(1,ig), mat(1,1,k),
     +                    src(1,1,k), flux(1,1,k), leak, nfix)
   30       continue
            do 50 j = 1, jt
               do 40 i = 1, it
                  leak = leak + wt(m)*xi(m)*psik(i,j)
   40          continue
   50       continue
   60    continue
   70 continue
      end
c
      subroutine plane(m, is, js, st, mat, src, flux, leak, nfix)
      implicit none
      integer mxi, mxg, mxa, it, jt, kt, ng, mm, idbg
      parameter (mxi = 64, mxg = 16, mxa = 36)
      common /sizes/ it, jt, kt, ng, mm, idbg
      double precision amu, eta, xi, wt
      common /quad/ amu(mxa), eta(mxa), xi(mxa), wt(mxa)
      double precision psij, psik
      common /edge/ psij(mxi), psik(mxi,mxi)
c$omp threadprivate (/edge/)
      integer m, is, js, mat(it,*), nfix, i, j, ii, jj
      double precision st(*), src(it,*), flux(it,*), leak
      double precision ci, cj, ck, psii, psi, oi, oj, ok
      ci = 2.d0*amu(m)
      cj = 2.d0*eta(m)
      ck = 2.d0*xi(m)
      do 10 i = 1, it
         psij(i) = 0.d0
   10 continue
      do 40 jj = 1, jt
         j = jj
         if (js .lt. 0) j = jt + 1 - jj
         psii = 0.d0
         do 30 ii = 1, it
            i = ii
            if (is .lt. 0) i = it + 1 - ii
            psi = (src(i,j) + ci*psii + cj*psij(i) + ck*psik(i,j))
     +            /(st(mat(i,j)) + ci + cj + ck)
            oi = 2.d0*psi - psii
            oj = 2.d0*psi - psij(i)
            ok = 2.d0*psi - psik(i,j)
            if (min(oi,oj,ok) .ge. 0.d0) go to 20
            nfix = nfix + 1
            oi = max(oi, 0.d0)
            oj = max(oj, 0.d0)
            ok = max(ok, 0.d0)
            psi = psi*(src(i,j) + 0.5d0*(ci*psii + cj*psij(i)
     +            + ck*psik(i,j)))/(st(mat(i,j))*psi
     +            + 0.5d0*(ci*oi + cj*oj + ck*ok))
   20       psii = oi
            psij(i) = oj
            psik(i,j) = ok
            flux(i,j) = flux(i,j) + wt(m)*psi
   30    continue
         leak = leak + wt(m)*amu(m)*psii
   40 continue
      do 50 i = 1, it
         leak = leak + wt(m)*eta(m)*psij(i)
   50 continue
      end
