! espic -- 2d3v electrostatic particle-in-cell, magnetised two-stream problem.
! Periodic box, unit cells, quadratic splines, Boris push, red-black SOR.
module plasma
  implicit none
  integer, parameter :: wp = kind(0.d0)
  real(wp), parameter :: twopi = 6.283185307179586_wp
  type species
    integer :: np
    real(wp) :: q, qm
    real(wp), allocatable :: part(:,:)     ! x, y, vx, vy, vz
  end type
  integer :: nx, ny, nxv
  real(wp) :: dt, b0(3)
  integer :: iseed = 20011
  logical :: profile
  real :: tpush = 0, tdep = 0
  ! stencil of the current particle
  integer :: ic, jc
  real(wp) :: sx(-1:1), sy(-1:1)
contains
  real(wp) function ranf()
    iseed = int(mod(16807_8*iseed, 2147483647_8))
    ranf = iseed/2147483647._wp
  end function

  subroutine spline(x, y)
    real(wp), intent(in) :: x, y
    real(wp) :: d
    ic = int(x)
    d = x - ic - 0.5_wp
    sx(-1) = 0.5_wp*(0.5_wp - d)**2
    sx(0) = 0.75_wp - d*d
    sx(1) = 0.5_wp*(0.5_wp + d)**2
    jc = int(y)
    d = y - jc - 0.5_wp
    sy(-1) = 0.5_wp*(0.5_wp - d)**2
    sy(0) = 0.75_wp - d*d
    sy(1) = 0.5_wp*(0.5_wp + d)**2
  end subroutine

  subroutine load(s, np, vdrift, vth)
    type(species), intent(inout) :: s
    integer, intent(in) :: np
    real(wp), intent(in) :: vdrift, vth
    integer :: n, m
    real(wp) :: u, v, r
    s%np = np
    allocate(s%part(5,np))
    do n = 1, np
      s%part(1,n) = nx*ranf()
      s%part(2,n) = ny*ranf()
      do m = 3, 5
10      u = 2*ranf() - 1
        v = 2*ranf() - 1
        r = u*u + v*v
        if (r >= 1) goto 10
        s%part(m,n) = vth*u*sqrt(-2*log(r)/r)
      end do
      s%part(3,n) = s%part(3,n) + vdrift
    end do
  end subroutine
end module plasma

subroutine deposit(part, np, q, rho)
  use plasma
  implicit none
  integer :: np, n, i, j, l
  real(wp) :: part(5,*), q
  real(wp) :: rho(*)
  do n = 1, np
    call spline(part(1,n), part(2,n))
    do j = -1, 1
      l = (jc + j + 1)*nxv + ic + 2
      do i = -1, 1
        rho(l+i) = rho(l+i) + q*sx(i)*sy(j)
      end do
    end do
  end do
end subroutine deposit

subroutine push(part, np, qm, e, ek)
  use plasma
  implicit none
  integer :: np, n, i, j
  real(wp) :: part(5,*), qm, e(2,-1:nx,-1:ny), ek, ep(3), v2
  ek = 0
  do n = 1, np
    call spline(part(1,n), part(2,n))
    ep = 0
    do j = -1, 1
      do i = -1, 1
        ep(1) = ep(1) + sx(i)*sy(j)*e(1,ic+i,jc+j)
        ep(2) = ep(2) + sx(i)*sy(j)*e(2,ic+i,jc+j)
      end do
    end do
    call boris(part(3,n), ep, 0.5_wp*qm*dt, v2)
    ek = ek + v2
    part(1,n) = part(1,n) + dt*part(3,n)
    part(2,n) = part(2,n) + dt*part(4,n)
    if (part(1,n) < 0) part(1,n) = part(1,n) + nx
    if (part(1,n) >= nx) part(1,n) = part(1,n) - nx
    if (part(2,n) < 0) part(2,n) = part(2,n) + ny
    if (part(2,n) >= ny) part(2,n) = part(2,n) - ny
  end do
end subroutine push

subroutine boris(v, e, h, v2)
  use plasma, only: wp, b0
  implicit none
  real(wp) :: v(3), e(3), h, v2, t(3), u(3), w(3), f
  t = h*b0
  f = 2/(1 + dot_product(t, t))
  u = v + h*e
  v2 = dot_product(u, u)
  w(1) = u(1) + u(2)*t(3) - u(3)*t(2)
  w(2) = u(2) + u(3)*t(1) - u(1)*t(3)
  w(3) = u(3) + u(1)*t(2) - u(2)*t(1)
  v(1) = u(1) + f*(w(2)*t(3) - w(3)*t(2)) + h*e(1)
  v(2) = u(2) + f*(w(3)*t(1) - w(1)*t(3)) + h*e(2)
  v(3) = u(3) + f*(w(1)*t(2) - w(2)*t(1)) + h*e(3)
end subroutine boris

program espic
  use plasma
  implicit none
  type(species), allocatable :: sp(:)
  real(wp), allocatable :: rho(:,:), phi(:,:), e(:,:,:)
  real(wp) :: ek, ekin, efld
  real :: t0, t1
  integer :: nsp, is, it, nppc, i, j
  nx = 128 + 2*command_argument_count()
  ny = 64 + 2*command_argument_count()
  nsp = 2 + command_argument_count()/2
  profile = command_argument_count() > 2
  nxv = nx + 2
  nppc = 24
  dt = 0.1_wp
  b0 = [0.3_wp, 0._wp, 0.1_wp]
  allocate(sp(nsp), rho(-1:nx,-1:ny), phi(-1:nx,-1:ny), e(2,-1:nx,-1:ny))
  do is = 1, nsp
    call load(sp(is), nppc*nx*ny, 3._wp*(-1)**is, 1._wp)
    sp(is)%q = -1._wp/(nppc*nsp)
    sp(is)%qm = -1
  end do
  phi = 0
  do it = 1, 60
    rho = 0
    do is = 1, nsp
      if (profile) call cpu_time(t0)
      call deposit(sp(is)%part, sp(is)%np, sp(is)%q, rho)
      if (profile) then
        call cpu_time(t1)
        tdep = tdep + t1 - t0
      end if
    end do
    call fold
    call poisson(30)
    call efield
    ekin = 0
    do is = 1, nsp
      if (profile) call cpu_time(t0)
      call push(sp(is)%part, sp(is)%np, sp(is)%qm, e, ek)
      ekin = ekin + 0.5_wp*ek*sp(is)%q/sp(is)%qm
      if (profile) then
        call cpu_time(t1)
        tpush = tpush + t1 - t0
      end if
    end do
    if (mod(it, 20) == 0) print '(i5,a,2es22.13)', it, ' kinetic, field', ekin, efld
  end do
  print '(a,es22.13)', ' rms potential', sqrt(sum(phi**2)/size(phi))
contains
  ! add the guard cells back in, then the neutralising ions
  subroutine fold
    rho(0,:) = rho(0,:) + rho(nx,:)
    rho(nx-1,:) = rho(nx-1,:) + rho(-1,:)
    rho(:,0) = rho(:,0) + rho(:,ny)
    rho(:,ny-1) = rho(:,ny-1) + rho(:,-1)
    rho = rho + 1
  end subroutine

  subroutine guards(f)
    real(wp), intent(inout) :: f(-1:,-1:)
    f(-1,:) = f(nx-1,:)
    f(nx,:) = f(0,:)
    f(:,-1) = f(:,ny-1)
    f(:,ny) = f(:,0)
  end subroutine

  subroutine poisson(nit)
    integer, intent(in) :: nit
    integer :: k, colour
    do k = 1, nit
      do colour = 0, 1
        do j = 0, ny - 1
          do i = mod(j + colour, 2), nx - 1, 2
            phi(i,j) = -0.8_wp*phi(i,j) + 0.45_wp*(phi(i-1,j) + phi(i+1,j) &
                       + phi(i,j-1) + phi(i,j+1) + rho(i,j))
          end do
        end do
        call guards(phi)
      end do
    end do
  end subroutine

  subroutine efield
    efld = 0
    do j = 0, ny - 1
      do i = 0, nx - 1
        e(1,i,j) = 0.5_wp*(phi(i-1,j) - phi(i+1,j))
        e(2,i,j) = 0.5_wp*(phi(i,j-1) - phi(i,j+1))
        efld = efld + 0.5_wp*(e(1,i,j)**2 + e(2,i,j)**2)
      end do
    end do
    call guards(e(1,:,:))
    call guards(e(2,:,:))
  end subroutine
end program espic
