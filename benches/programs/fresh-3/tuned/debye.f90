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
  !$ use omp_lib
  implicit none
  integer, intent(in) :: nx, ny, nz, maxit
  double precision, intent(inout) :: phi(0:nx,0:ny,0:nz)
  double precision, intent(in), dimension(0:nx,0:ny,0:nz) :: eps, salt, rho
  double precision, intent(in) :: omega, tol
  integer, intent(out) :: iter
  double precision, intent(out) :: change
  ! Odd and even points are stored apart (i = 2*m + q), the diagonal is hoisted out
  ! of the iteration, and the black plane trails the red one by one.
  double precision, allocatable, dimension(:,:,:,:) :: p, e, dinv, f
  integer :: i, j, k, h, lo, hi, np, me
  h = nx/2
  allocate (p(0:h,0:ny,0:1,0:nz), e(0:h,0:ny,0:1,0:nz), dinv(0:h,0:ny,0:1,0:nz), f(0:h,0:ny,0:1,0:nz))
  !$omp parallel do
  do k = 0, nz
    do j = 0, ny
      do i = 0, nx
        p(i/2,j,iand(i+j+k,1),k) = phi(i,j,k)
        e(i/2,j,iand(i+j+k,1),k) = 0.5d0*eps(i,j,k)
        f(i/2,j,iand(i+j+k,1),k) = rho(i,j,k)
      end do
    end do
  end do
  !$omp parallel do
  do k = 1, nz - 1
    do j = 1, ny - 1
      do i = 1, nx - 1
        dinv(i/2,j,iand(i+j+k,1),k) = 1/(3*eps(i,j,k) + salt(i,j,k) + 0.5d0*(eps(i-1,j,k) + eps(i+1,j,k) &
          + eps(i,j-1,k) + eps(i,j+1,k) + eps(i,j,k-1) + eps(i,j,k+1)))
      end do
    end do
  end do
  iter = 0
  change = huge(1d0)
  do while (change > tol .and. iter < maxit)
    iter = iter + 1
    change = 0
    !$omp parallel private(np, me, lo, hi) reduction(+:change)
    np = 1
    me = 0
    !$ np = omp_get_num_threads()
    !$ me = omp_get_thread_num()
    lo = me*(nz - 1)/np + 1
    hi = (me + 1)*(nz - 1)/np
    do k = lo, hi
      call plane(nx, ny, nz, h, k, 1, omega, p, e, dinv, f, change)
      if (k - 1 > lo) call plane(nx, ny, nz, h, k - 1, 0, omega, p, e, dinv, f, change)
    end do
    !$omp barrier
    if (hi >= lo) call plane(nx, ny, nz, h, lo, 0, omega, p, e, dinv, f, change)
    if (hi > lo) call plane(nx, ny, nz, h, hi, 0, omega, p, e, dinv, f, change)
    !$omp end parallel
  end do
  !$omp parallel do
  do k = 1, nz - 1
    do j = 1, ny - 1
      do i = 1, nx - 1
        phi(i,j,k) = p(i/2,j,iand(i+j+k,1),k)
      end do
    end do
  end do
end subroutine relax

subroutine plane(nx, ny, nz, h, k, c, omega, p, e, dinv, f, change)
  implicit none
  integer, intent(in) :: nx, ny, nz, h, k, c
  double precision, intent(in) :: omega
  double precision, intent(inout) :: p(0:h,0:ny,0:1,0:nz), change
  double precision, intent(in), dimension(0:h,0:ny,0:1,0:nz) :: e, dinv, f
  double precision :: acc(0:h), x, d
  integer :: j, m, q, o
  o = 1 - c
  acc = 0
  do j = 1, ny - 1
    q = iand(j + k + c, 1)
    !$omp simd private(x, d)
    do m = 1 - q, (nx - 1 - q)/2
      x = e(m,j,c,k)
      d = ((x + e(m+q-1,j,o,k))*p(m+q-1,j,o,k) + (x + e(m+q,j,o,k))*p(m+q,j,o,k) + f(m,j,c,k)) &
        + ((x + e(m,j-1,o,k))*p(m,j-1,o,k) + (x + e(m,j+1,o,k))*p(m,j+1,o,k)) &
        + ((x + e(m,j,o,k-1))*p(m,j,o,k-1) + (x + e(m,j,o,k+1))*p(m,j,o,k+1))
      d = omega*(d*dinv(m,j,c,k) - p(m,j,c,k))
      p(m,j,c,k) = p(m,j,c,k) + d
      acc(m+q-1) = acc(m+q-1) + abs(d)
    end do
  end do
  change = change + sum(acc)
end subroutine plane
