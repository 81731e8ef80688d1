! Independent upper-ocean columns: wind, sunlight and Richardson-number mixing, implicit in z.
module column_physics
  use iso_fortran_env, only: r8 => real64
  implicit none
  real(r8), parameter :: dz = 2, dt = 600, g_alpha = 2.0e-3_r8, rho_cp = 4.1e6_r8
  type :: column
    real(r8) :: lat, stress
    real(r8), allocatable :: temp(:), u(:), absorbed(:)
  contains
    procedure :: step
  end type
contains
  elemental real(r8) function diffusivity(n2, shear)
    real(r8), intent(in) :: n2, shear
    diffusivity = 1.0e-4_r8 + 5.0e-3_r8/(1 + 5*max(n2, 0.0_r8)/(shear**2 + 1.0e-4_r8))
  end function
  subroutine step(c, sun)  ! both fields share one elimination
    class(column), intent(inout) :: c
    real(r8), intent(in) :: sun
    call advance(size(c%temp), c%temp, c%u, c%absorbed, dt/(rho_cp*dz)*sun*cos(c%lat), c%stress)
  end subroutine
  subroutine advance(n, temp, u, absorbed, heat, stress)
    integer, intent(in) :: n
    real(r8), intent(inout) :: temp(n), u(n)
    real(r8), intent(in) :: absorbed(n), heat, stress
    real(r8) :: a(n), d(n), m
    integer :: k
    a(:n-1) = dt/dz**2*diffusivity(g_alpha*(temp(:n-1) - temp(2:))/dz, (u(:n-1) - u(2:))/dz)
    a(n) = 0
    temp(1) = temp(1) + heat*absorbed(1)
    temp(1) = temp(1) - dt/(rho_cp*dz)*(60 + 4*temp(1))
    u(1) = (u(1) + dt/dz*stress)*(1 - 1.0e-5_r8*dt)
    d(1) = 1 + a(1)
    do k = 2, n
      m = a(k-1)/d(k-1)
      d(k) = 1 + a(k-1) + a(k) - m*a(k-1)
      temp(k) = temp(k) + heat*absorbed(k) + m*temp(k-1)
      u(k) = u(k)*(1 - 1.0e-5_r8*dt) + m*u(k-1)
    end do
    temp(n) = temp(n)/d(n); u(n) = u(n)/d(n)
    do k = n - 1, 1, -1
      temp(k) = (temp(k) + a(k)*temp(k+1))/d(k)
      u(k) = (u(k) + a(k)*u(k+1))/d(k)
    end do
  end subroutine
end module
program ocean
  use column_physics
  implicit none
  integer, parameter :: ncol = 2000, nz = 60, nsteps = 168
  type(column), allocatable :: sea(:)
  real(r8) :: z(nz), sun, sst
  integer :: i, it
  allocate(sea(ncol))
  z = [((i - 0.5_r8)*dz, i = 1, nz)]
  do i = 1, ncol
    sea(i)%lat = 2.2_r8*i/ncol - 1.1_r8
    sea(i)%stress = 6.0e-5_r8*(1.2_r8 + sin(0.02_r8*i))
    sea(i)%temp = 5 + 22*cos(sea(i)%lat)**2*exp(-z/150)
    sea(i)%u = 0.05_r8*exp(-z/40)
    sea(i)%absorbed = exp(-(z - dz/2)/15) - exp(-(z + dz/2)/15)
  end do
  sst = 0
  do it = 1, nsteps
    sun = 800*max(0.0_r8, sin(7.272e-5_r8*it*dt))
    !$omp parallel do reduction(+:sst)
    do i = 1, ncol
      call sea(i)%step(sun)
      sst = sst + sea(i)%temp(1)/ncol
    end do
  end do
  print '(3es20.10)', sst/nsteps, sum([(sum(sea(i)%u**2), i = 1, ncol)]), maxval([(sea(i)%temp(10), i = 1, ncol)])
end program
