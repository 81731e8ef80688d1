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
    real, allocatable :: c(:,:), east(:,:), north(:,:)
    integer :: x, y, it
    allocate(c(w,h), east(w,h), north(w,h))
    c = 0.0
    do it = 1, passes
      do y = 2, h-1
        do x = 2, w-1
          c(x,y) = conductance(img(x+1,y) - img(x-1,y), img(x,y+1) - img(x,y-1), kappa)
        end do
      end do
      do y = 1, h-1
        do x = 1, w-1
          east(x,y) = (c(x+1,y) + c(x,y))*(img(x+1,y) - img(x,y))
          north(x,y) = (c(x,y+1) + c(x,y))*(img(x,y+1) - img(x,y))
        end do
      end do
      do y = 2, h-1
        do x = 2, w-1
          img(x,y) = img(x,y) + 0.0625*((east(x,y) - east(x-1,y)) + (north(x,y) - north(x,y-1)))
        end do
      end do
    end do
  end subroutine smooth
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
