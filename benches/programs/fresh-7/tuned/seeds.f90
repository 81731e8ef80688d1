! Spread of an invading plant over a patchy landscape: each generation sets seed, the seed is
! carried by a wind-skewed dispersal kernel, and the seedlings compete for room.
! Tuned: pairs of columns run in parallel and share their loads of the seed; the sum is expanded
! along a column, which becomes the vector loop, with the kernel loop unrolled and jammed.
module invasion
  implicit none
  private
  public :: generation, kernel_weight, reach
  integer, parameter :: reach = 11
contains
  pure real(8) function kernel_weight(di, dj)
    integer, intent(in) :: di, dj
    kernel_weight = 1/(1 + ((di - 1.5d0)**2 + 1.4d0*(dj + 0.5d0)**2 + 0.6d0*di*dj)/6)**2
  end function kernel_weight

  elemental real(8) function recruits(rain, room)
    real(8), intent(in) :: rain, room
    recruits = rain*room/(room + rain)
  end function recruits

  subroutine generation(plants, fecundity, room, kern)
    real(8), intent(inout) :: plants(:,:)
    real(8), intent(in) :: fecundity(:,:), room(:,:), kern(-reach:,-reach:)
    real(8), allocatable :: seed(:,:)
    real(8) :: rain(size(plants, 1),2), k(-reach:reach,-reach-1:reach+1), a, b, s
    integer :: nx, ny, ix, iy, di, dj, d0, l
    nx = size(plants, 1)
    ny = size(plants, 2)
    allocate (seed(1-reach:nx+reach,1-reach:ny+reach+1))
    k = 0
    k(:,-reach:reach) = kern
    seed(:,:0) = 0
    seed(:,ny+1:) = 0
    !$omp parallel private(rain, a, b, s)
    !$omp do
    do iy = 1, ny
      seed(:0,iy) = 0
      seed(1:nx,iy) = fecundity(:,iy)*plants(:,iy)
      seed(nx+1:,iy) = 0
    end do
    !$omp do
    do iy = 1, ny, 2
      rain = 0
      do dj = -reach - 1, reach
        do d0 = -reach, reach - 5, 6
          !$omp simd private(a, b, s)
          do ix = 1, nx
            a = rain(ix,1)
            b = rain(ix,2)
            do di = 0, 5
              s = seed(ix-d0-di,iy-dj)
              a = a + k(d0+di,dj)*s
              b = b + k(d0+di,dj+1)*s
            end do
            rain(ix,1) = a
            rain(ix,2) = b
          end do
        end do
        !$omp simd private(a, b, s)
        do ix = 1, nx
          a = rain(ix,1)
          b = rain(ix,2)
          do di = reach + 1 - mod(2*reach + 1, 6), reach
            s = seed(ix-di,iy-dj)
            a = a + k(di,dj)*s
            b = b + k(di,dj+1)*s
          end do
          rain(ix,1) = a
          rain(ix,2) = b
        end do
      end do
      do l = 0, min(1, ny - iy)
        plants(:,iy+l) = 0.3d0*plants(:,iy+l) + recruits(rain(:,l+1), room(:,iy+l))
      end do
    end do
    !$omp end parallel
  end subroutine generation
end module invasion

program seeds
  use invasion
  implicit none
  integer, parameter :: nx = 430, ny = 385, years = 20
  real(8), allocatable :: plants(:,:), fecundity(:,:), room(:,:)
  real(8) :: kern(-reach:reach,-reach:reach), history
  integer :: i, j, year
  allocate (plants(nx,ny), fecundity(nx,ny), room(nx,ny))
  do j = -reach, reach
    do i = -reach, reach
      kern(i,j) = kernel_weight(i, j)
    end do
  end do
  kern = kern/sum(kern)
  do j = 1, ny
    do i = 1, nx
      fecundity(i,j) = 0.8d0 + 0.5d0*mod(i/23 + 3*(j/19), 7)
      room(i,j) = 20 + 5*mod(i/11 + j/29, 9)
      plants(i,j) = merge(4d0, 0d0, mod(i, 97) == 40 .and. mod(j, 113) == 50)
    end do
  end do
  history = 0
  do year = 1, years
    call generation(plants, fecundity, room, kern)
    history = history + sum(plants)
  end do
  print '(ES20.12)', history, sum(plants**2), sum(plants*fecundity)
end program seeds
