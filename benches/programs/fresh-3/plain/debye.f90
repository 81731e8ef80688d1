! Electrostatic potential of charges in a protein surrounded by salt water: the
! linearized Poisson-Boltzmann equation, relaxed in red-black order in 3-D.
program debye
  implicit none
  integer, parameter :: nx = 97, ny = 77, nz = 71, maxit = 250
  double precision, allocatable, dimension(:,:,:) :: phi, eps, salt, rho
  double precision :: r2, change, chk
  integer :: i, j, k, iter
  allocate (phi(0:nx,0:ny,0:nz), eps(0:nx,0:ny,0:nz))
  allocate (salt(0:nx,0:ny,0:nz), rho(0:nx,0:ny,0:nz))
  do k = 0, nz
    do j = 0, ny
      do i = 0, nx
        r2 = ((i - 47)/30d0)**2 + ((j - 40)/24d0)**2 + ((k - 34)/21d0)**2
        eps(i,j,k) = 4 + 76*r2**4/(1 + r2**4)
        salt(i,j,k) = merge(0.05d0, 0d0, r2 > 1.2137d0)
        rho(i,j,k) = 0
        if (r2 < 0.9871d0 .and. mod(3*i + 7*j + 11*k + i*k, 41) == 0) rho(i,j,k) = 1 + mod(i + j, 3)
      end do
    end do
  end do
  phi = 0.01d0
  call relax(nx, ny, nz, phi, eps, salt, rho, 1.5d0, 1d-7, maxit, iter, change)
  chk = 0
  do k = 1, nz - 1
    do j = 1, ny - 1
      do i = 1, nx - 1
        chk = chk + phi(i,j,k)*(1 + mod(i + 5*j + 3*k, 11))
      end do
    end do
  end do
  print '(ES20.12)', chk, 0.5d0*sum(rho*phi), change, dble(iter)
end program debye

subroutine relax(nx, ny, nz, phi, eps, salt, rho, omega, tol, maxit, iter, change)
  implicit none
  integer, intent(in) :: nx, ny, nz, maxit
  double precision, intent(inout) :: phi(0:nx,0:ny,0:nz)
  double precision, intent(in), dimension(0:nx,0:ny,0:nz) :: eps, salt, rho
  double precision, intent(in) :: omega, tol
  integer, intent(out) :: iter
  double precision, intent(out) :: change
  double precision :: ew, ee, es, en, eb, et, top, d
  integer :: i, j, k, colour
  iter = 0
  change = huge(1d0)
  do while (change > tol .and. iter < maxit)
    iter = iter + 1
    change = 0
    do colour = 0, 1
      do k = 1, nz - 1
        do j = 1, ny - 1
          do i = 1 + mod(j + k + colour, 2), nx - 1, 2
            ew = 0.5d0*(eps(i,j,k) + eps(i-1,j,k))
            ee = 0.5d0*(eps(i,j,k) + eps(i+1,j,k))
            es = 0.5d0*(eps(i,j,k) + eps(i,j-1,k))
            en = 0.5d0*(eps(i,j,k) + eps(i,j+1,k))
            eb = 0.5d0*(eps(i,j,k) + eps(i,j,k-1))
            et = 0.5d0*(eps(i,j,k) + eps(i,j,k+1))
            top = ew*phi(i-1,j,k) + ee*phi(i+1,j,k) + es*phi(i,j-1,k) + en*phi(i,j+1,k) &
                + eb*phi(i,j,k-1) + et*phi(i,j,k+1) + rho(i,j,k)
            d = omega*(top/(ew + ee + es + en + eb + et + salt(i,j,k)) - phi(i,j,k))
            phi(i,j,k) = phi(i,j,k) + d
            change = change + abs(d)
          end do
        end do
      end do
    end do
  end do
end subroutine relax
