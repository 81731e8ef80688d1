! Geodesic distance from seed pixels over a grey image, as used in segmentation,
! by dynamic programming in alternating forward and backward raster scans.
! Tuned: the step lengths and the three neighbours in the previous line are vectorized apart from
! the recurrence along the line; skewed tiles are pipelined over the threads.
program geodesic
  implicit none
  integer, parameter :: ncol = 1700, nrow = 1300, nround = 30
  real(8), parameter :: far = 1d9, contrast = 0.4d0
  real(8), allocatable :: grey(:,:), dist(:,:)
  real(8) :: total, moment
  integer :: i, j, k

  ! both arrays have a frame one pixel wide
  allocate(grey(0:ncol+1,0:nrow+1), dist(0:ncol+1,0:nrow+1))
  !$omp parallel do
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
    call raster(grey, dist, 1)
    call raster(grey, dist, -1)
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

  ! One scan, forward (dir = 1) or backward (dir = -1). Within a tile each line
  ! starts one pixel behind the line before, so jb must be less than ib.
  subroutine raster(grey, dist, dir)
    real(8), intent(in) :: grey(0:ncol+1,0:nrow+1)
    real(8), intent(inout) :: dist(0:ncol+1,0:nrow+1)
    integer, value :: dir
    integer, parameter :: jb = 16, nt = 4, ib = (ncol + jb)/nt + 1
    real(8) :: side(ncol), best(ncol), g, d
    integer :: jt, it, l, i, j, lo, hi, t
    !$omp parallel do ordered(2) schedule(static,1) private(side, best, g, d, j, lo, hi, t) firstprivate(dir)
    do jt = 0, (nrow - 1)/jb
      do it = 1, nt
        !$omp ordered depend(sink: jt-1, it) depend(sink: jt-1, it+1)
        do l = 0, min(jb, nrow - jt*jb) - 1
          j = jt*jb + l + 1
          lo = max(1, (it - 1)*ib + 1 - l)
          hi = min(ncol, it*ib - l)
          if (dir < 0) then
            j = nrow + 1 - j
            t = lo
            lo = ncol + 1 - hi
            hi = ncol + 1 - t
          end if
          !$omp simd private(g)
          do i = lo, hi
            g = grey(i,j)
            side(i) = step(g, grey(i-dir,j), 1d0)
            best(i) = min(dist(i,j), dist(i-1,j-dir) + step(g, grey(i-1,j-dir), 2d0), &
                          dist(i,j-dir) + step(g, grey(i,j-dir), 1d0), &
                          dist(i+1,j-dir) + step(g, grey(i+1,j-dir), 2d0))
          end do
          if (dir > 0) then
            d = dist(lo-1,j)
            do i = lo, hi
              d = min(best(i), d + side(i))
              dist(i,j) = d
            end do
          else
            d = dist(hi+1,j)
            do i = hi, lo, -1
              d = min(best(i), d + side(i))
              dist(i,j) = d
            end do
          end if
        end do
        !$omp ordered depend(source)
      end do
    end do
  end subroutine

end program geodesic
