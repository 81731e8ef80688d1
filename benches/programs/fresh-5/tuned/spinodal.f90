! Phase separation of a binary alloy: the Cahn-Hilliard equation with variable mobility and no-flux walls.
program alloy
  implicit none
  integer, parameter :: nx = 500, ny = 460, nstep = 700
  real(8), allocatable :: c(:,:)
  real(8) :: chk
  integer :: i, j
  allocate (c(0:nx+1,0:ny+1))
  c = 0
  do j = 1, ny
    do i = 1, nx
      c(i,j) = 0.1d0*(mod(i/5 + 3*(j/6), 7) - 3) + 0.005d0*mod(i*j, 13)
    end do
  end do
  call evolve(nx, ny, nstep, 0.01d0, 0.8d0, c)
  chk = 0
  do j = 1, ny
    do i = 1, nx
      chk = chk + (1 + c(i,j))*(1 + mod(3*i + 7*j, 23))
    end do
  end do
  print '(ES20.12)', chk, sum(c(1:nx,1:ny)**2)
end program alloy

subroutine evolve(nx, ny, nstep, dt, kappa, c)
  use omp_lib
  implicit none
  integer, intent(in) :: nx, ny, nstep
  real(8), intent(in) :: dt, kappa
  real(8), intent(inout) :: c(0:nx+1,0:ny+1)
  real(8), allocatable :: halo(:,:,:,:), w(:)
  integer :: me, nth, j1, j2, ld, o
  ld = (nx + 7)/8*8 + 8
  allocate (halo(nx,4,0:omp_get_max_threads()-1,0:1))
  ! Each thread updates its own band of rows in place, with all sweeps fused.
  !$omp parallel private(me, nth, j1, j2, w, o) num_threads(max(1, min(omp_get_max_threads(), ny/2)))
  me = omp_get_thread_num()
  nth = omp_get_num_threads()
  j1 = me*ny/nth + 1
  j2 = (me + 1)*ny/nth
  allocate (w(0:ld*(j2 - j1 + 10)))
  w = 0
  o = modulo(-loc(w)/8, 8_8) + 7
  call band(nx, ny, ld, j1, j2, me, nth, nstep, dt, kappa, c, halo, w(o), w(o+2*ld), w(o+3*ld), w(o+4*ld))
  deallocate (w)
  !$omp end parallel
end subroutine evolve

subroutine band(nx, ny, ld, j1, j2, me, nth, nstep, dt, kappa, whole, halo, mu, fx, fy, c)
  implicit none
  integer, intent(in) :: nx, ny, ld, j1, j2, me, nth, nstep
  real(8), intent(in) :: dt, kappa
  real(8) :: whole(0:nx+1,0:ny+1), halo(nx,4,0:nth-1,0:1)
  real(8) :: mu(0:ld-1,0:1), fx(0:ld-1), fy(0:ld-1), c(0:ld-1,j1-2:j2+2), f
  integer :: i, j, n, a, b, nv
  nv = ld - 8
  c(1:nx,j1:j2) = whole(1:nx,j1:j2)
  do n = 1, nstep
    halo(:,1:2,me,mod(n, 2)) = c(1:nx,j1:j1+1)
    halo(:,3:4,me,mod(n, 2)) = c(1:nx,j2-1:j2)
    !$omp barrier
    ! Mirrored rows at a wall make its flux vanish.
    if (me > 0) then
      c(1:nx,j1-2:j1-1) = halo(:,3:4,me-1,mod(n, 2))
    else
      c(1:nx,j1-1) = c(1:nx,j1)
      c(1:nx,j1-2) = c(1:nx,j1+1)
    end if
    if (me < nth - 1) then
      c(1:nx,j2+1:j2+2) = halo(:,1:2,me+1,mod(n, 2))
    else
      c(1:nx,j2+1) = c(1:nx,j2)
      c(1:nx,j2+2) = c(1:nx,j2-1)
    end if
    do j = j1 - 2, j1
      c(0,j+1) = c(1,j+1)
      c(nx+1,j+1) = c(nx,j+1)
    end do
    do j = j1 - 1, j1
      mu(1:nx,iand(j, 1)) = c(1:nx,j)**3 - c(1:nx,j) &
        - kappa*(c(0:nx-1,j) + c(2:nx+1,j) + c(1:nx,j-1) + c(1:nx,j+1) - 4*c(1:nx,j))
    end do
    fy(1:nx) = (1 - 0.125d0*(c(1:nx,j1-1) + c(1:nx,j1))**2)*(mu(1:nx,iand(j1, 1)) - mu(1:nx,iand(j1 - 1, 1)))
    do j = j1, j2
      a = iand(j, 1)
      b = 1 - a
      c(0,j+2) = c(1,j+2)
      c(nx+1,j+2) = c(nx,j+2)
      !$omp simd
      do i = 1, nv
        fx(i) = (1 - 0.125d0*(c(i,j) + c(i+1,j))**2)*(mu(i+1,a) - mu(i,a))
      end do
      fx(nx:nv) = 0
      !$omp simd private(f)
      do i = 1, nv
        f = c(i,j+1)**3 - c(i,j+1) - kappa*(c(i-1,j+1) + c(i+1,j+1) + c(i,j) + c(i,j+2) - 4*c(i,j+1))
        mu(i,b) = f
        f = (1 - 0.125d0*(c(i,j) + c(i,j+1))**2)*(f - mu(i,a))
        c(i,j) = c(i,j) + dt*(fx(i) - fx(i-1) + f - fy(i))
        fy(i) = f
      end do
    end do
  end do
  whole(1:nx,j1:j2) = c(1:nx,j1:j2)
end subroutine band
