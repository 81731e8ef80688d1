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
  pure function mixed(rhs, a) result(x)  ! backward Euler; a is K dt/dz**2 on interfaces
    real(r8), intent(in) :: rhs(:), a(:)
    real(r8) :: x(size(rhs)), d(size(rhs)), m
    integer :: k, n
    n = size(rhs)
    d = 1 + [0.0_r8, a] + [a, 0.0_r8]
    x = rhs
    do k = 2, n
      m = a(k-1)/d(k-1)
      d(k) = d(k) - m*a(k-1)
      x(k) = x(k) + m*x(k-1)
    end do
    x(n) = x(n)/d(n)
    do k = n - 1, 1, -1
      x(k) = (x(k) + a(k)*x(k+1))/d(k)
    end do
  end function
  subroutine step(c, sun)
    class(column), intent(inout) :: c
    real(r8), intent(in) :: sun
    real(r8) :: a(size(c%temp) - 1)
    integer :: n
    n = size(c%temp)
    a = dt/dz**2*diffusivity(g_alpha*(c%temp(:n-1) - c%temp(2:))/dz, (c%u(:n-1) - c%u(2:))/dz)
    c%temp = c%temp + dt/(rho_cp*dz)*sun*cos(c%lat)*c%absorbed
    c%temp(1) = c%temp(1) - dt/(rho_cp*dz)*(60 + 4*c%temp(1))
    c%u(1) = c%u(1) + dt/dz*c%stress
    c%temp = mixed(c%temp, a)
    c%u = mixed(c%u*(1 - 1.0e-5_r8*dt), a)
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
    do i = 1, ncol
      call sea(i)%step(sun)
    end do
    sst = sst + sum([(sea(i)%temp(1), i = 1, ncol)])/ncol
  end do
  print '(3es20.10)', sst/nsteps, sum([(sum(sea(i)%u**2), i = 1, ncol)]), maxval([(sea(i)%temp(10), i = 1, ncol)])
end program
