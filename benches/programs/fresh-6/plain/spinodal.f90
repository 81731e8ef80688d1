! Phase separation of a binary alloy: the Cahn-Hilliard equation with variable mobility,
! periodic in x and between walls in y.
module alloy
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  integer :: nx, ny
  real(dp) :: dt = 0.012_dp, kappa = 0.9_dp
  real(dp), allocatable :: c(:,:), mu(:,:), jx(:,:), jy(:,:)
contains

  subroutine quench(mx, my)
    integer, intent(in) :: mx, my
    integer :: i, j
    nx = mx
    ny = my
    allocate (c(0:nx+1,0:ny+1), mu(0:nx+1,ny), jx(0:nx,ny), jy(nx,0:ny))
    jy = 0
    c = 0
    do j = 1, ny
      do i = 1, nx
        c(i,j) = 0.1_dp + 0.3_dp*(mod(13*(i/3)**2 + 7*(j/3)**2 + (i/3)*(j/3), 101)/100.0_dp - 0.5_dp)
      end do
    end do
  end subroutine quench

  pure real(dp) function mobility(a, b)
    real(dp), intent(in) :: a, b
    mobility = 1 - 0.2_dp*(a + b)**2
  end function mobility

  subroutine step()
    integer :: i, j
    c(0,:) = c(nx,:)
    c(nx+1,:) = c(1,:)
    c(:,0) = c(:,1)
    c(:,ny+1) = c(:,ny)
    ! chemical potential
    do j = 1, ny
      do i = 1, nx
        mu(i,j) = c(i,j)**3 - c(i,j) - kappa*(c(i-1,j) + c(i+1,j) + c(i,j-1) + c(i,j+1) - 4*c(i,j))
      end do
    end do
    mu(0,:) = mu(nx,:)
    mu(nx+1,:) = mu(1,:)
    ! fluxes on the cell faces
    do j = 1, ny
      do i = 0, nx
        jx(i,j) = mobility(c(i,j), c(i+1,j))*(mu(i,j) - mu(i+1,j))
      end do
    end do
    do j = 1, ny - 1
      do i = 1, nx
        jy(i,j) = mobility(c(i,j), c(i,j+1))*(mu(i,j) - mu(i,j+1))
      end do
    end do
    do j = 1, ny
      do i = 1, nx
        c(i,j) = c(i,j) - dt*(jx(i,j) - jx(i-1,j) + jy(i,j) - jy(i,j-1))
      end do
    end do
  end subroutine step

end module alloy

program spinodal
  use alloy
  implicit none
  real(dp) :: bulk, moment
  integer :: i, j, it
  call quench(940, 815)
  do it = 1, 600
    call step()
  end do
  bulk = 0
  moment = 0
  do j = 1, ny
    do i = 1, nx
      bulk = bulk + 0.25_dp*(1 - c(i,j)**2)**2
      moment = moment + (1 + c(i,j))**2*(1 + mod(3*i + 8*j, 31))
    end do
  end do
  print '(es20.12)', bulk, moment
end program spinodal
