! Microscope frames: flat-field correction, blur, unsharp mask, Sobel edges, running mean.
module imaging
  implicit none
  integer, parameter :: dp = kind(0.0d0)
  real(dp), parameter :: taps(-3:3) = [1, 6, 15, 20, 15, 6, 1]/64.0_dp
contains
  function blur(a) result(b)  ! a border of three pixels is left alone
    real(dp), intent(in) :: a(:,:)
    real(dp), allocatable :: b(:,:), t(:,:)
    integer :: k, w, h
    w = size(a, 1); h = size(a, 2)
    allocate(t(4:w-3,h), source=0.0_dp)
    do k = -3, 3
      t = t + taps(k)*a(4+k:w-3+k,:)
    end do
    b = a
    b(4:w-3,4:h-3) = 0
    do k = -3, 3
      b(4:w-3,4:h-3) = b(4:w-3,4:h-3) + taps(k)*t(:,4+k:h-3+k)
    end do
  end function
  subroutine sobel(a, mag)
    real(dp), intent(in) :: a(:,:)
    real(dp), intent(out) :: mag(:,:)
    real(dp) :: gx, gy
    integer :: i, j
    mag = 0
    do concurrent (j = 2:size(a, 2)-1, i = 2:size(a, 1)-1)
      gx = dot_product([1, 2, 1], a(i+1,j-1:j+1) - a(i-1,j-1:j+1))
      gy = dot_product([1, 2, 1], a(i-1:i+1,j+1) - a(i-1:i+1,j-1))
      mag(i,j) = sqrt(gx**2 + gy**2)
    end do
  end subroutine
end module
program filters
  use imaging
  implicit none
  integer, parameter :: w = 960, h = 720, nframes = 26
  real(dp), allocatable, dimension(:,:) :: slide, flat, img, soft, edges, mean
  real(dp) :: peak, contrast
  integer :: i, j, frame
  allocate(slide(w+nframes,h), flat(w,h), edges(w,h), mean(w,h))
  do j = 1, h
    slide(:,j) = [(0.5_dp + 0.3_dp*sin(0.05_dp*i)*cos(0.07_dp*j) + 0.002_dp*mod(i*i + 31*j + i*j, 53), i = 1, w + nframes)]
    flat(:,j) = [(1 - 6.0e-7_dp*((i - w/2)**2 + (j - h/2)**2), i = 1, w)]
  end do
  mean = 0; contrast = 0
  do frame = 1, nframes
    img = slide(frame+1:frame+w,:)/flat
    soft = blur(img)
    img = min(1.0_dp, max(0.0_dp, img + 0.6_dp*(img - soft)))
    call sobel(img, edges)
    peak = maxval(edges)
    where (edges > 0.3_dp*peak)
      edges = (edges/peak - 0.3_dp)/0.7_dp
    elsewhere
      edges = 0
    end where
    mean = mean + (edges - mean)/frame
    contrast = contrast + sqrt(sum((img - soft)**2)/size(img))
  end do
  print '(3es20.10)', contrast, sum(mean), maxval(mean)
end program
