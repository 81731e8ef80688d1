! Spread of an invading plant over a patchy landscape: each generation sets seed, the seed is
! carried by a wind-skewed dispersal kernel, and the seedlings compete for room.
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
    real(8) :: rain
    integer :: nx, ny, ix, iy, di, dj
    nx = size(plants, 1)
    ny = size(plants, 2)
    allocate (seed(1-reach:nx+reach,1-reach:ny+reach))
    seed = 0
    seed(1:nx,1:ny) = fecundity*plants
    do iy = 1, ny
      do ix = 1, nx
        rain = 0
        do dj = -reach, reach
          do di = -reach, reach
            rain = rain + kern(di,dj)*seed(ix-di,iy-dj)
          end do
        end do
        plants(ix,iy) = 0.3d0*plants(ix,iy) + recruits(rain, room(ix,iy))
      end do
    end do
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
