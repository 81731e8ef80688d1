c     Two calls for each plane, of which the first fills work arrays in
c     COMMON. One sweep descends, with a packed buffer as a matrix, and
c     the calls of a timer are behind a flag.
      program main
      implicit none
      integer n, lo, hi, k
      double precision v(2,13,13,13), c(2,13,13), buffer(2*13*13)
      logical timing
      common /grid/ v, c, n, lo, hi
      timing = command_argument_count() .gt. 0
      n = 13 - command_argument_count()
      lo = 2
      hi = n - 1
      v = 3
! expect: threaded
      do k = 2, n - 1
         if (timing) print *, k
         call coeffs(k)
         call lower(13, k, v, c, lo, hi)
      end do
! expect: threaded
      do k = n - 1, 2, -1
         call coeffs(k)
         call upper(13, k, v, c, buffer, lo, hi)
      end do
      call lower(13, 5, v, c, lo, hi)
      print *, sum(v), sum(v(:,:,7,:)), sum(c(:,2:12,2:12))
      end

      subroutine coeffs(k)
      implicit none
      integer n, lo, hi, i, j, k
      double precision v(2,13,13,13), c(2,13,13), scale
      common /grid/ v, c, n, lo, hi
      scale = k + 1
      do 10 j = lo, hi
      do 10 i = lo, hi
         c(1,i,j) = mod(i*scale + j, 5d0)
         c(2,i,j) = mod(v(1,i,j,k), 3d0)
   10 continue
      return
      end

      subroutine lower(ld, k, v, c, lo, hi)
      implicit none
      integer ld, k, lo, hi, i, j
      double precision v(2,ld,ld,*), c(2,ld,ld), t(2)
      do j = lo, hi
         do i = lo, hi
            v(2,i,j,k) = v(2,i,j,k) + c(2,i,j)*v(1,i,j,k-1)
         end do
      end do
      do j = lo, hi
         do i = lo, hi
            t(1) = c(1,i,j)*v(1,i,j-1,k) + v(2,i-1,j,k)
            t(2) = t(1) + v(2,i,j,k)
            v(1,i,j,k) = mod(t(2), 101d0)
            v(2,i,j,k) = mod(t(1), 103d0)
         end do
      end do
      end

      subroutine upper(ld, k, v, c, t, lo, hi)
      implicit none
      integer ld, k, lo, hi, i, j
      double precision v(2,ld,ld,*), c(2,ld,ld), t(2,ld,ld)
      do j = hi, lo, -1
         do i = hi, lo, -1
            t(1,i,j) = c(2,i,j)*v(1,i,j,k+1)
         end do
      end do
      do j = hi, lo, -1
         do i = hi, lo, -1
            v(1,i,j,k) = mod(t(1,i,j) + c(1,i,j)*v(1,i,j+1,k)
     >                       + v(1,i+1,j,k), 101d0)
         end do
      end do
      end
