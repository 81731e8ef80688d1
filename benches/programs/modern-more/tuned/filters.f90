! Microscope frames: flat-field correction, blur, unsharp mask, Sobel edges, running mean.
module imaging
  implicit none
  integer, parameter :: dp = kind(0.0d0)
  real(dp), parameter :: taps(-3:3) = [1, 6, 15, 20, 15, 6, 1]/64.0_dp
contains
  subroutine process(w, h, frame, raw, flat, a, t, img, edges, mean, contrast)
    integer, intent(in) :: w, h, frame
    real(dp), intent(in) :: raw(:,:), flat(w,h)
    real(dp), intent(inout) :: a(w,h), t(w,h), img(w,h), edges(w,h), mean(w,h), contrast
    real(dp) :: soft(w), gx, gy, peak, ss, e
    integer :: i, j
    peak = 0; ss = 0
    !$omp parallel private(soft, gx, gy, e, i)
    !$omp do
    do j = 1, h
      a(:,j) = raw(:,j)/flat(:,j)
      !$omp simd
      do i = 4, w - 3
        t(i,j) = taps(-3)*a(i-3,j) + taps(-2)*a(i-2,j) + taps(-1)*a(i-1,j) + taps(0)*a(i,j) &
               + taps(1)*a(i+1,j) + taps(2)*a(i+2,j) + taps(3)*a(i+3,j)
      end do
    end do
    !$omp do reduction(+:ss)
    do j = 1, h
      soft = a(:,j)
      if (j >= 4 .and. j <= h - 3) then
        !$omp simd
        do i = 4, w - 3
          soft(i) = taps(-3)*t(i,j-3) + taps(-2)*t(i,j-2) + taps(-1)*t(i,j-1) + taps(0)*t(i,j) &
                  + taps(1)*t(i,j+1) + taps(2)*t(i,j+2) + taps(3)*t(i,j+3)
        end do
      end if
      !$omp simd reduction(+:ss)
      do i = 1, w
        img(i,j) = min(1.0_dp, max(0.0_dp, a(i,j) + 0.6_dp*(a(i,j) - soft(i))))
        ss = ss + (img(i,j) - soft(i))**2
      end do
    end do
    !$omp do reduction(max:peak)
    do j = 2, h - 1
      !$omp simd private(gx, gy) reduction(max:peak)
      do i = 2, w - 1
        gx = (img(i+1,j-1) - img(i-1,j-1)) + 2*(img(i+1,j) - img(i-1,j)) + (img(i+1,j+1) - img(i-1,j+1))
        gy = (img(i-1,j+1) - img(i-1,j-1)) + 2*(img(i,j+1) - img(i,j-1)) + (img(i+1,j+1) - img(i+1,j-1))
        edges(i,j) = sqrt(gx**2 + gy**2)
        peak = max(peak, edges(i,j))
      end do
    end do
    !$omp do
    do j = 2, h - 1
      !$omp simd private(e)
      do i = 2, w - 1
        e = max(0.0_dp, (edges(i,j)/peak - 0.3_dp)/0.7_dp)
        mean(i,j) = mean(i,j) + (e - mean(i,j))/frame
      end do
    end do
    !$omp end parallel
    contrast = contrast + sqrt(ss/(w*h))
  end subroutine
end module
program filters
  use imaging
  implicit none
  integer, parameter :: w = 960, h = 720, nframes = 26
  real(dp), allocatable, dimension(:,:) :: slide, flat, a, t, img, edges, mean
  real(dp) :: contrast
  integer :: i, j, frame
  allocate(slide(w+nframes,h), flat(w,h), edges(w,h), mean(w,h))
  allocate(a(w,h), t(w,h), img(w,h))
  !$omp parallel do private(i)
  do j = 1, h
    do i = 1, w + nframes
      slide(i,j) = 0.5_dp + 0.3_dp*sin(0.05_dp*i)*cos(0.07_dp*j) + 0.002_dp*mod(i*i + 31*j + i*j, 53)
    end do
    do i = 1, w
      flat(i,j) = 1 - 6.0e-7_dp*((i - w/2)**2 + (j - h/2)**2)
    end do
  end do
  mean = 0; contrast = 0
  do frame = 1, nframes
    call process(w, h, frame, slide(frame+1:frame+w,:), flat, a, t, img, edges, mean, contrast)
  end do
  print '(3es20.10)', contrast, sum(mean), maxval(mean)
end program
