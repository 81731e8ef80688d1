! Growth of an ice cap in the shallow-ice approximation, with a mass balance that depends on height.
! Tuned: the sweeps are fused over a strip of columns for each thread, the work arrays shrunk to two
! columns and the fluxes to scalars; the columns next to a strip are saved before each step.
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
    !$ use omp_lib
    type(ice_sheet), intent(inout) :: ice
    real(wp), intent(in) :: dt
    integer, intent(in) :: nsteps
    real(wp), allocatable :: surf(:,:), diff(:,:), left(:), right(:)
    integer :: j, j0, j1, step, nx, ny, me, nt
    real(wp) :: rdx
    nx = ice%nx
    ny = ice%ny
    rdx = 1/ice%dx
    !$omp parallel private(surf, diff, left, right, j, j0, j1, step, me, nt)
    me = 0
    nt = 1
    !$ me = omp_get_thread_num()
    !$ nt = omp_get_num_threads()
    j0 = 2 + me*(ny - 2)/nt
    j1 = 1 + (me + 1)*(ny - 2)/nt
    allocate (surf(nx,0:2), diff(nx,0:1), left(nx), right(nx))
    do step = 1, nsteps
      left = ice%thk(:,j0-1)
      right = ice%thk(:,j1+1)
      !$omp barrier
      surf(:,mod(j0-1,3)) = ice%bed(:,j0-1) + left
      if (j0 <= j1) call corners(nx, rdx, ice%softness, left, ice%thk(:,j0), ice%bed(:,j0), &
                                 surf(:,mod(j0-1,3)), surf(:,mod(j0,3)), diff(:,mod(j0-1,2)))
      do j = j0, j1
        if (j < j1) then
          call corners(nx, rdx, ice%softness, ice%thk(:,j), ice%thk(:,j+1), ice%bed(:,j+1), &
                       surf(:,mod(j,3)), surf(:,mod(j+1,3)), diff(:,mod(j,2)))
        else
          call corners(nx, rdx, ice%softness, ice%thk(:,j), right, ice%bed(:,j+1), &
                       surf(:,mod(j,3)), surf(:,mod(j+1,3)), diff(:,mod(j,2)))
        end if
        call thicken(nx, rdx, dt, ice%max_snow, ice%lapse, ice%snowline, surf(:,mod(j-1,3)), surf(:,mod(j,3)), &
                     surf(:,mod(j+1,3)), diff(:,mod(j-1,2)), diff(:,mod(j,2)), ice%thk(:,j))
      end do
      !$omp barrier
    end do
    deallocate (surf, diff, left, right)
    !$omp end parallel
  end subroutine evolve

  subroutine corners(nx, rdx, softness, h0, h1, bed1, s0, s1, d)
    integer, value :: nx
    real(wp), value :: rdx, softness
    real(wp), intent(in) :: h0(nx), h1(nx), bed1(nx), s0(nx)
    real(wp), intent(out) :: s1(nx), d(nx)
    real(wp) :: hbar, sx, sy
    integer :: i
    s1 = bed1 + h1
    do i = 1, nx - 1
      hbar = 0.25_wp*(h0(i) + h0(i+1) + h1(i) + h1(i+1))
      sx = 0.5_wp*rdx*(s0(i+1) - s0(i) + s1(i+1) - s1(i))
      sy = 0.5_wp*rdx*(s1(i) - s0(i) + s1(i+1) - s0(i+1))
      d(i) = softness*hbar**5*(sx**2 + sy**2)
    end do
  end subroutine corners

  subroutine thicken(nx, rdx, dt, max_snow, lapse, snowline, sm, s0, sp, dm, d0, h)
    integer, value :: nx
    real(wp), value :: rdx, dt, max_snow, lapse, snowline
    real(wp), intent(in) :: sm(nx), s0(nx), sp(nx), dm(nx), d0(nx)
    real(wp), intent(inout) :: h(nx)
    real(wp) :: qe, qw, qn, qs, smb
    integer :: i
    do i = 2, nx - 1
      qe = -0.5_wp*rdx*(d0(i) + dm(i))*(s0(i+1) - s0(i))
      qw = -0.5_wp*rdx*(d0(i-1) + dm(i-1))*(s0(i) - s0(i-1))
      qn = -0.5_wp*rdx*(d0(i) + d0(i-1))*(sp(i) - s0(i))
      qs = -0.5_wp*rdx*(dm(i) + dm(i-1))*(s0(i) - sm(i))
      smb = min(max_snow, lapse*(s0(i) - snowline))
      h(i) = max(0.0_wp, h(i) + dt*(smb - rdx*(qe - qw + qn - qs)))
    end do
  end subroutine thicken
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
