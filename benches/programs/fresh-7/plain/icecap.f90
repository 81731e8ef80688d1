! Growth of an ice cap in the shallow-ice approximation, with a mass balance that depends on height.
module ice_model
  use iso_fortran_env, only: wp => real64
  implicit none
  type :: ice_sheet
    integer :: nx, ny
    real(wp) :: dx, softness, snowline, lapse, max_snow
    real(wp), allocatable :: bed(:,:), thk(:,:)
  end type ice_sheet
contains
  subroutine evolve(ice, dt, nsteps)
    type(ice_sheet), intent(inout) :: ice
    real(wp), intent(in) :: dt
    integer, intent(in) :: nsteps
    real(wp), allocatable :: surf(:,:), diff(:,:), qx(:,:), qy(:,:)
    real(wp) :: hbar, sx, sy, smb, rdx
    integer :: i, j, step, nx, ny
    nx = ice%nx
    ny = ice%ny
    rdx = 1/ice%dx
    allocate (surf(nx,ny), diff(nx-1,ny-1), qx(nx-1,ny-1), qy(nx-1,ny-1))
    do step = 1, nsteps
      surf = ice%bed + ice%thk
      ! diffusivity at the cell corners
      do j = 1, ny - 1
        do i = 1, nx - 1
          hbar = 0.25_wp*(ice%thk(i,j) + ice%thk(i+1,j) + ice%thk(i,j+1) + ice%thk(i+1,j+1))
          sx = 0.5_wp*rdx*(surf(i+1,j) - surf(i,j) + surf(i+1,j+1) - surf(i,j+1))
          sy = 0.5_wp*rdx*(surf(i,j+1) - surf(i,j) + surf(i+1,j+1) - surf(i+1,j))
          diff(i,j) = ice%softness*hbar**5*(sx**2 + sy**2)
        end do
      end do
      do j = 2, ny - 1
        do i = 1, nx - 1
          qx(i,j) = -0.5_wp*rdx*(diff(i,j) + diff(i,j-1))*(surf(i+1,j) - surf(i,j))
        end do
      end do
      do j = 1, ny - 1
        do i = 2, nx - 1
          qy(i,j) = -0.5_wp*rdx*(diff(i,j) + diff(i-1,j))*(surf(i,j+1) - surf(i,j))
        end do
      end do
      do j = 2, ny - 1
        do i = 2, nx - 1
          smb = min(ice%max_snow, ice%lapse*(surf(i,j) - ice%snowline))
          ice%thk(i,j) = max(0.0_wp, ice%thk(i,j) &
                         + dt*(smb - rdx*(qx(i,j) - qx(i-1,j) + qy(i,j) - qy(i,j-1))))
        end do
      end do
    end do
  end subroutine evolve
end module ice_model

program icecap
  use ice_model
  implicit none
  type(ice_sheet) :: ice
  real(wp) :: x, y, moment
  integer :: i, j
  ice%nx = 640
  ice%ny = 555
  ice%dx = 1500.0_wp
  ice%softness = 2.8e-5_wp
  ice%snowline = 900.0_wp
  ice%lapse = 3.0e-3_wp
  ice%max_snow = 0.6_wp
  allocate (ice%bed(ice%nx,ice%ny), ice%thk(ice%nx,ice%ny))
  do j = 1, ice%ny
    do i = 1, ice%nx
      x = 2.0_wp*i/ice%nx - 1
      y = 2.0_wp*j/ice%ny - 1
      ice%bed(i,j) = 700 - 300*(x*x + y*y) + 120*sin(19*x)*cos(14*y + 3*x)
      ice%thk(i,j) = 1300*max(0.0_wp, 1 - 1.5_wp*x*x - 1.8_wp*y*y)
    end do
  end do
  call evolve(ice, 0.05_wp, 1300)
  moment = 0
  do j = 1, ice%ny
    do i = 1, ice%nx
      moment = moment + ice%thk(i,j)**2*(1 + mod(2*i + 7*j, 19))
    end do
  end do
  write (*, '(a, es20.12)') 'volume', sum(ice%thk)*ice%dx**2
  write (*, '(a, es20.12)') 'moment', moment
end program icecap
