! A 9 by 9 filter over an image, row by row.
program blur
  implicit none
  integer, parameter :: nx = 1500, ny = 1300, r = 4
  real(8), allocatable :: image(:,:), smooth(:,:)
  real(8) :: weight(-r:r,-r:r), s
  integer :: i, j, p, q, pass
  allocate (image(nx,ny), smooth(nx,ny))
  do q = -r, r
    do p = -r, r
      weight(p,q) = 1d0/(12 + 9*(p*p + q*q))
    end do
  end do
  do j = 1, ny
    do i = 1, nx
      image(i,j) = mod(i*j + 3*i, 251)
      smooth(i,j) = 0
    end do
  end do
  do pass = 1, 4
    do i = 1 + r, nx - r
      do j = 1 + r, ny - r
        s = 0
        do q = -r, r
          do p = -r, r
            s = s + weight(p,q)*image(i+p,j+q)
          end do
        end do
        smooth(i,j) = smooth(i,j) + s/pass
      end do
    end do
  end do
  print '(es20.12)', sum(smooth)
end program blur
