! Total-variation denoising of a grey image by Chambolle's projection iteration.
module tv
  use iso_fortran_env, only: wp => real64
  implicit none
  private
  public :: wp, restore
contains
  subroutine divergence(px, py, div)
    real(wp), intent(in) :: px(0:,0:), py(0:,0:)
    real(wp), intent(out) :: div(:,:)
    integer :: x, y
    do y = 1, size(div, 2)
      do x = 1, size(div, 1)
        div(x,y) = px(x,y) - px(x-1,y) + py(x,y) - py(x,y-1)
      end do
    end do
  end subroutine divergence

  subroutine gradient(a, gx, gy)
    real(wp), intent(in) :: a(:,:)
    real(wp), intent(out) :: gx(:,:), gy(:,:)
    integer :: w, h
    w = size(a, 1)
    h = size(a, 2)
    gx(1:w-1,:) = a(2:w,:) - a(1:w-1,:)
    gx(w,:) = 0
    gy(:,1:h-1) = a(:,2:h) - a(:,1:h-1)
    gy(:,h) = 0
  end subroutine gradient

  subroutine restore(noisy, lambda, niter, clean)
    real(wp), intent(in) :: noisy(:,:), lambda
    integer, intent(in) :: niter
    real(wp), intent(out) :: clean(:,:)
    real(wp), parameter :: tau = 0.12_wp
    real(wp), allocatable, dimension(:,:) :: px, py, r, gx, gy
    real(wp) :: denom
    integer :: w, h, x, y, iter
    w = size(noisy, 1)
    h = size(noisy, 2)
    allocate (px(0:w,0:h), py(0:w,0:h), source=0.0_wp)
    allocate (r(w,h), gx(w,h), gy(w,h))
    do iter = 1, niter
      call divergence(px, py, r)
      r = r - noisy/lambda
      call gradient(r, gx, gy)
      do y = 1, h
        do x = 1, w
          denom = 1 + tau*sqrt(gx(x,y)**2 + gy(x,y)**2)
          px(x,y) = (px(x,y) + tau*gx(x,y))/denom
          py(x,y) = (py(x,y) + tau*gy(x,y))/denom
        end do
      end do
    end do
    call divergence(px, py, r)
    clean = noisy - lambda*r
  end subroutine restore
end module tv

program denoise
  use tv
  implicit none
  integer, parameter :: width = 1080, height = 810
  real(wp), allocatable :: truth(:,:), noisy(:,:), clean(:,:)
  integer :: x, y, seed

  allocate (truth(width,height), noisy(width,height), clean(width,height))
  seed = 4711
  do y = 1, height
    do x = 1, width
      truth(x,y) = 60 + 25*mod(x/90 + 2*(y/70), 5)
      if ((x - 600)**2 + (y - 380)**2 < 170**2) truth(x,y) = 220 - 0.05_wp*x
      seed = mod(seed*1366 + 150889, 714025)
      noisy(x,y) = truth(x,y) + 50*(seed/714025.0_wp - 0.5_wp)
    end do
  end do

  call restore(noisy, 22.0_wp, 330, clean)

  write (*, '(a,es20.12)') 'energy  ', sum(clean**2)
  write (*, '(a,es20.12)') 'error   ', sum((clean - truth)**2)
  write (*, '(a,es20.12)') 'removed ', sum(abs(clean - noisy))
end program denoise
