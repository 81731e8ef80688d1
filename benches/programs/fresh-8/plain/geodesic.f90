! Geodesic distance from seed pixels over a grey image, as used in segmentation,
! by dynamic programming in alternating forward and backward raster scans.
program geodesic
  implicit none
  integer, parameter :: ncol = 1700, nrow = 1300, nround = 30
  real(8), parameter :: far = 1d9, contrast = 0.4d0
  real(8), allocatable :: grey(:,:), dist(:,:)
  real(8) :: total, moment
  integer :: i, j, k

  ! both arrays have a frame one pixel wide
  allocate(grey(0:ncol+1,0:nrow+1), dist(0:ncol+1,0:nrow+1))
  do j = 0, nrow+1
    do i = 0, ncol+1
      grey(i,j) = 30*mod(i/57 + 3*(j/49) + (i+2*j)/131, 7) + 0.5d0*mod(i*i + 3*j*j + i*j, 23)
      dist(i,j) = far
    end do
  end do
  do k = 1, 5
    dist(1 + mod(613*k, ncol), 1 + mod(389*k*k, nrow)) = 0
  end do

  do k = 1, nround
    call scan_down()
    call scan_up()
  end do

  total = 0
  moment = 0
  do j = 1, nrow
    do i = 1, ncol
      total = total + dist(i,j)
      moment = moment + dist(i,j)**2*(1 + mod(3*i + 5*j, 17))
    end do
  end do
  write(*,'(3es20.12)') total, moment, maxval(dist(1:ncol,1:nrow))

contains

  ! length of a step between grey levels a and b; flat is its squared length in the plane
  real(8) function step(a, b, flat)
    real(8), intent(in) :: a, b, flat
    step = sqrt(flat + contrast*(a - b)**2)
  end function

  subroutine scan_down()
    integer :: i, j
    real(8) :: g, best
    do j = 1, nrow
      do i = 1, ncol
        g = grey(i,j)
        best = min(dist(i,j), dist(i-1,j) + step(g, grey(i-1,j), 1d0))
        best = min(best, dist(i-1,j-1) + step(g, grey(i-1,j-1), 2d0))
        best = min(best, dist(i,j-1) + step(g, grey(i,j-1), 1d0))
        best = min(best, dist(i+1,j-1) + step(g, grey(i+1,j-1), 2d0))
        dist(i,j) = best
      end do
    end do
  end subroutine

  subroutine scan_up()
    integer :: i, j
    real(8) :: g, best
    do j = nrow, 1, -1
      do i = ncol, 1, -1
        g = grey(i,j)
        best = min(dist(i,j), dist(i+1,j) + step(g, grey(i+1,j), 1d0))
        best = min(best, dist(i+1,j+1) + step(g, grey(i+1,j+1), 2d0))
        best = min(best, dist(i,j+1) + step(g, grey(i,j+1), 1d0))
        best = min(best, dist(i-1,j+1) + step(g, grey(i-1,j+1), 2d0))
        dist(i,j) = best
      end do
    end do
  end subroutine

end program geodesic
