! Edge-preserving (Perona-Malik) smoothing of a noisy micrograph, in single precision.
module filters
  implicit none
contains
  pure real function conductance(gx, gy, kappa)
    real, intent(in) :: gx, gy, kappa
    conductance = kappa/(kappa + abs(gx) + abs(gy))
  end function conductance

  subroutine smooth(img, w, h, kappa, passes)
    integer, intent(in) :: w, h, passes
    real, intent(inout) :: img(w,h)
    real, intent(in) :: kappa
    real, allocatable :: other(:,:)
    integer :: it, b, y, k
    other = img
    ! ten passes at a time: two skewed trapezoids, then the wedge between them
    !$omp parallel private(it,y,k)
    do it = 1, passes, 10
      !$omp do schedule(static)
      do b = 0, 1
        do y = b*(h/2) + 1, (b+1)*(h/2) + 18, 40
          do k = 0, 9
            call rows(k, max(y-2*k, merge(h/2+1+2*k, 2, b == 1)), min(y+39-2*k, merge(h-1, h/2-2*k, b == 1)))
          end do
        end do
      end do
      !$omp single
      do k = 1, 9
        call rows(k, h/2-2*k+1, h/2+2*k)
      end do
      !$omp end single
    end do
    !$omp end parallel
  contains
    subroutine rows(k, y0, y1)
      integer, value :: k, y0, y1
      if (y1 < y0) return
      if (mod(k, 2) == 0) then
        call band(img, other, w, h, kappa, y0, y1)
      else
        call band(other, img, w, h, kappa, y0, y1)
      end if
    end subroutine rows
  end subroutine smooth

  subroutine band(a, b, w, h, kappa, y0, y1)
    integer, value :: w, h, y0, y1
    real, value :: kappa
    real, intent(in) :: a(w,h)
    real, intent(inout) :: b(w,h)
    real :: c(w,0:1), east(w), north(w,0:1)
    integer :: x, y, m, t
    c = 0.0
    do y = y0-2, y1
      m = iand(y, 1); t = 1 - m
      if (y >= 1 .and. y < h-1) then
        !$omp simd
        do x = 2, w-1
          c(x,t) = conductance(a(x+1,y+1) - a(x-1,y+1), a(x,y+2) - a(x,y), kappa)
        end do
      else
        c(:,t) = 0.0
      end if
      if (y < y0-1) cycle
      !$omp simd
      do x = 1, w-1
        east(x) = (c(x+1,m) + c(x,m))*(a(x+1,y) - a(x,y))
        north(x,m) = (c(x,t) + c(x,m))*(a(x,y+1) - a(x,y))
      end do
      if (y < y0) cycle
      !$omp simd
      do x = 2, w-1
        b(x,y) = a(x,y) + 0.0625*((east(x) - east(x-1)) + (north(x,m) - north(x,t)))
      end do
    end do
  end subroutine band
end module filters

program denoise
  use filters
  implicit none
  integer, parameter :: w = 1400, h = 1100
  real, allocatable :: img(:,:)
  double precision :: s1, s2
  integer :: x, y
  allocate(img(w,h))
  do y = 1, h
    do x = 1, w
      img(x,y) = 64*mod(x/90 + y/70, 3) + mod(37*x*x + 91*y*y + 13*x*y, 29)
    end do
  end do
  call smooth(img, w, h, 6.0, 200)
  s1 = 0
  s2 = 0
  do y = 1, h
    do x = 1, w
      s1 = s1 + img(x,y)
      s2 = s2 + dble(img(x,y))**2
    end do
  end do
  print '(2es20.11)', s1, s2
end program denoise
