! Total-variation denoising of a grey image by Chambolle's projection iteration.
! Tuned: the sweeps are fused with two line buffers in place of the work arrays; one strip for each thread.
module tv
  use iso_fortran_env, only: wp => real64
  !$ use omp_lib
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

  subroutine residual(w, px, py, pyup, noisy, lambda, r)
    integer, intent(in) :: w
    real(wp), intent(in) :: px(0:w), py(0:w), pyup(0:w), noisy(w), lambda
    real(wp), intent(out) :: r(w+1)
    integer :: x
    do x = 1, w
      r(x) = px(x) - px(x-1) + py(x) - pyup(x) - noisy(x)/lambda
    end do
    r(w+1) = r(w)
  end subroutine residual

  subroutine project(w, r, rnext, tau, px, py)
    integer, intent(in) :: w
    real(wp), intent(in) :: r(w+1), rnext(w+1), tau
    real(wp), intent(inout) :: px(0:w), py(0:w)
    real(wp) :: gx, gy, denom
    integer :: x
    do x = 1, w
      gx = r(x+1) - r(x)
      gy = rnext(x) - r(x)
      denom = 1 + tau*sqrt(gx**2 + gy**2)
      px(x) = (px(x) + tau*gx)/denom
      py(x) = (py(x) + tau*gy)/denom
    end do
  end subroutine project

  subroutine restore(noisy, lambda, niter, clean)
    real(wp), intent(in), contiguous :: noisy(:,:)
    real(wp), intent(in) :: lambda
    integer, intent(in) :: niter
    real(wp), intent(out) :: clean(:,:)
    real(wp), parameter :: tau = 0.12_wp
    real(wp), allocatable, dimension(:,:) :: px, py, r
    integer :: w, h, y, iter, me, nt, y0, y1, k
    w = size(noisy, 1)
    h = size(noisy, 2)
    allocate (px(0:w,0:h), py(0:w,0:h), source=0.0_wp)
    !$omp parallel private(r, me, nt, y0, y1, k)
    me = 0
    nt = 1
    !$ me = omp_get_thread_num()
    !$ nt = omp_get_num_threads()
    y0 = me*h/nt + 1
    y1 = (me + 1)*h/nt
    allocate (r(w+1,0:2))
    do iter = 1, niter
      ! The lines at both ends of the strip read the neighbours' old values.
      call residual(w, px(:,y0), py(:,y0), py(:,y0-1), noisy(:,y0), lambda, r(:,0))
      k = min(y1 + 1, h)
      call residual(w, px(:,k), py(:,k), py(:,k-1), noisy(:,k), lambda, r(:,2))
      !$omp barrier
      k = 0
      do y = y0, y1 - 1
        call residual(w, px(:,y+1), py(:,y+1), py(:,y), noisy(:,y+1), lambda, r(:,1-k))
        call project(w, r(:,k), r(:,1-k), tau, px(:,y), py(:,y))
        k = 1 - k
      end do
      if (y1 >= y0) call project(w, r(:,k), r(:,2), tau, px(:,y1), py(:,y1))
      !$omp barrier
    end do
    deallocate (r)
    !$omp end parallel
    allocate (r(w,h))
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
