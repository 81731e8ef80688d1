! Cahn-Hilliard phase separation in a square box with no-flux walls, explicit Euler.
program spinodal
  use omp_lib
  implicit none
  integer, parameter :: nx = 900, ny = 900, nstep = 480
  double precision, parameter :: dt = 0.01d0, kappa = 0.5d0, mob = 1.0d0
  double precision, save :: c(-7:nx+4,0:ny+1)
  double precision :: mu(-7:nx+4,0:4)
  integer :: j0, j1, lo, hi
  double precision :: bulk, mom
  integer :: i, j, it

  c = 0d0
  do j = 1, ny
    do i = 1, nx
      c(i,j) = 0.1d0 + 0.2d0*(mod(i*i + 3*i*j + 11*j, 97)/97d0 - 0.5d0)
    end do
  end do

  c(0,:) = c(1,:);  c(nx+1,:) = c(nx,:)
  !$omp parallel private(mu, j0, j1, lo, hi, it, j)
  j0 = omp_get_thread_num()*ny/omp_get_num_threads() + 1
  j1 = (omp_get_thread_num() + 1)*ny/omp_get_num_threads()
  do it = 1, nstep
    call pot(max(j0-1, 1), mu(:,mod(j0-1,3)))
    call pot(j0, mu(:,mod(j0,3)))
    call pot(j1, mu(:,3))
    call pot(min(j1+1, ny), mu(:,4))
    !$omp barrier
    do j = j0, j1 - 2
      call both(c(:,j), c(:,j+1), c(:,j+2), mu(:,mod(j-1,3)), mu(:,mod(j,3)), mu(:,mod(j+1,3)))
    end do
    call upd(c(:,j1-1), mu(:,mod(j1-2,3)), mu(:,mod(j1-1,3)), mu(:,3))
    call upd(c(:,j1), mu(:,mod(j1-1,3)), mu(:,3), mu(:,4))
    !$omp barrier
  end do
  !$omp end parallel

  bulk = 0d0
  mom = 0d0
  do j = 1, ny
    do i = 1, nx
      bulk = bulk + 0.25d0*(c(i,j)**2 - 1d0)**2
      mom = mom + c(i,j)**2*(i + 2*j)
    end do
  end do
  write(*,'(3es22.13)') bulk, mom, maxval(c(1:nx,1:ny))
contains
  subroutine pot(j, m)
    integer, intent(in) :: j
    double precision :: m(-7:nx+4), lap
    integer :: i, jm, jp
    jm = max(j-1, 1); jp = min(j+1, ny)
    !$omp simd private(lap)
    do i = 1, nx
      lap = c(i-1,j) + c(i+1,j) + c(i,jm) + c(i,jp) - 4d0*c(i,j)
      m(i) = c(i,j)**3 - c(i,j) - kappa*lap
    end do
    m(0) = m(1); m(nx+1) = m(nx)
  end subroutine pot
  subroutine upd(c0, mm, m0, mp)
    double precision, dimension(-7:nx+4) :: c0, mm, m0, mp
    integer :: i
    !$omp simd
    do i = 1, nx
      c0(i) = c0(i) + dt*mob*(m0(i-1) + m0(i+1) + mm(i) + mp(i) - 4d0*m0(i))
    end do
    c0(0) = c0(1); c0(nx+1) = c0(nx)
  end subroutine upd
  subroutine both(c0, c1, c2, mm, m0, mp)
    double precision, dimension(-7:nx+4) :: c0, c1, c2, mm, m0, mp
    double precision :: lap, t
    integer :: i
    !$omp simd private(lap, t)
    do i = 1, nx
      lap = c1(i-1) + c1(i+1) + c0(i) + c2(i) - 4d0*c1(i)
      t = c1(i)**3 - c1(i) - kappa*lap
      c0(i) = c0(i) + dt*mob*(m0(i-1) + m0(i+1) + mm(i) + t - 4d0*m0(i))
      mp(i) = t
    end do
    mp(0) = mp(1); mp(nx+1) = mp(nx)
    c0(0) = c0(1); c0(nx+1) = c0(nx)
  end subroutine both
end program spinodal
