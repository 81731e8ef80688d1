! Electromagnetic ringing of a metal cavity loaded with a dielectric block:
! Maxwell's equations by Yee's finite differences in the time domain, in 3-D.
module yee
  implicit none
  type fields
    integer :: nx, ny, nz
    real(8), allocatable, dimension(:,:,:) :: ex, ey, ez, hx, hy, hz, ce
  end type fields
  real(8), parameter :: ch = 0.55d0
contains
  subroutine create(f, nx, ny, nz)
    type(fields), intent(out) :: f
    integer, intent(in) :: nx, ny, nz
    integer :: i, j, k
    f%nx = nx
    f%ny = ny
    f%nz = nz
    allocate (f%ex(0:nx,0:ny,0:nz), source=0d0)
    allocate (f%ey, f%ez, f%hx, f%hy, f%hz, f%ce, source=f%ex)
    do k = 1, nz - 1
      do j = 1, ny - 1
        do i = 1, nx - 1
          f%ce(i,j,k) = ch
          if (abs(i - 30) < 14 .and. abs(j - 25) < 9 .and. k < 40) f%ce(i,j,k) = ch/4.2d0
          f%ez(i,j,k) = 1/(1 + 0.02d0*((i - 50)**2 + (j - 18)**2 + (k - 45)**2))
        end do
      end do
    end do
  end subroutine create

  subroutine magnetic(f)
    type(fields), intent(inout) :: f
    integer :: i, j, k
    do k = 0, f%nz - 1
      do j = 0, f%ny - 1
        do i = 0, f%nx - 1
          f%hx(i,j,k) = f%hx(i,j,k) - ch*(f%ez(i,j+1,k) - f%ez(i,j,k) - f%ey(i,j,k+1) + f%ey(i,j,k))
          f%hy(i,j,k) = f%hy(i,j,k) - ch*(f%ex(i,j,k+1) - f%ex(i,j,k) - f%ez(i+1,j,k) + f%ez(i,j,k))
          f%hz(i,j,k) = f%hz(i,j,k) - ch*(f%ey(i+1,j,k) - f%ey(i,j,k) - f%ex(i,j+1,k) + f%ex(i,j,k))
        end do
      end do
    end do
  end subroutine magnetic

  subroutine electric(f)
    type(fields), intent(inout) :: f
    real(8) :: c
    integer :: i, j, k
    do k = 1, f%nz - 1
      do j = 1, f%ny - 1
        do i = 1, f%nx - 1
          c = f%ce(i,j,k)
          f%ex(i,j,k) = f%ex(i,j,k) + c*(f%hz(i,j,k) - f%hz(i,j-1,k) - f%hy(i,j,k) + f%hy(i,j,k-1))
          f%ey(i,j,k) = f%ey(i,j,k) + c*(f%hx(i,j,k) - f%hx(i,j,k-1) - f%hz(i,j,k) + f%hz(i-1,j,k))
          f%ez(i,j,k) = f%ez(i,j,k) + c*(f%hy(i,j,k) - f%hy(i-1,j,k) - f%hx(i,j,k) + f%hx(i,j-1,k))
        end do
      end do
    end do
  end subroutine electric
end module yee

program cavity
  use yee
  implicit none
  type(fields) :: f
  integer :: n
  call create(f, 69, 45, 90)
  do n = 1, 240
    call magnetic(f)
    call electric(f)
  end do
  print '(ES20.12)', sum(f%ex**2 + 2*f%ey**2 + 3*f%ez**2), sum(f%hx**2 + 2*f%hy**2 + 3*f%hz**2), &
    sum(abs(f%ez(:,:,20)))
end program cavity
