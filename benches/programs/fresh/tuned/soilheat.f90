! Implicit heat conduction in land-surface soil columns with temperature-dependent conductivity.
module soil_mod
  implicit none
  integer, parameter :: r8 = kind(0d0), nlev = 40, nv = 32
  real(r8), allocatable :: tsoi(:,:), wet(:,:), tair(:)
  real(r8) :: dz(nlev)
contains
  subroutine soil_block(c0, m, dt, nt, forcing, top)
    integer, intent(in) :: c0, m, nt
    real(r8), intent(in) :: dt, forcing(nt)
    real(r8), intent(inout) :: top(nt)
    real(r8) :: t(nv,nlev+1), w(nv,nlev), cap(nv,nlev), e(nv,0:nlev), f(nv,0:nlev), g(nv), ta(nv), gk, den, h
    integer :: c, k, n
    do c = 1, nv
      t(c,1:nlev) = tsoi(:,c0+min(c,m))
      w(c,:) = 0.4_r8 + wet(:,c0+min(c,m))
      cap(c,:) = (1.2e6_r8 + 4.2e6_r8*wet(:,c0+min(c,m))) * dz / dt
      ta(c) = tair(c0+min(c,m))
    end do
    e(:,0) = 0._r8
    do n = 1, nt
      g = 15._r8
      f(:,0) = ta + forcing(n)
      do k = 1, nlev - 1
        h = 0.5_r8*(dz(k) + dz(k+1))
        !$omp simd private(gk, den)
        do c = 1, nv
          gk = (w(c,k) + 0.001_r8*(t(c,k) + t(c,k+1))) / h
          den = 1._r8 / (cap(c,k) + gk + g(c)*(1._r8 - e(c,k-1)))
          e(c,k) = gk * den
          f(c,k) = (cap(c,k)*t(c,k) + g(c)*f(c,k-1)) * den
          g(c) = gk
        end do
      end do
      t(:,nlev) = (cap(:,nlev)*t(:,nlev) + g*f(:,nlev-1)) * (1._r8 / (cap(:,nlev) + g*(1._r8 - e(:,nlev-1))))
      do k = nlev - 1, 1, -1
        !$omp simd
        do c = 1, nv
          t(c,k) = f(c,k) + e(c,k)*t(c,k+1)
        end do
      end do
      top(n) = top(n) + sum(t(1:m,1))
    end do
    do c = 1, m
      tsoi(:,c0+c) = t(c,1:nlev)
    end do
  end subroutine soil_block
end module soil_mod

program soilheat
  use soil_mod
  implicit none
  integer :: ncol, c, k, n
  real(r8) :: skin, forcing(144), top(144)
  ncol = 12000
  allocate(tsoi(nlev,ncol), wet(nlev,ncol), tair(ncol))
  do k = 1, nlev
    dz(k) = 0.02_r8 + 0.005_r8*k
  end do
  do c = 1, ncol
    tair(c) = 275._r8 + 0.1_r8*mod(7*c, 251)
    do k = 1, nlev
      tsoi(k,c) = 283._r8 + 0.05_r8*k
      wet(k,c) = 0.1_r8 + 0.003_r8*mod(c + 5*k, 101)
    end do
  end do
  do n = 1, 144
    forcing(n) = 8._r8*sin(0.1309_r8*n)
  end do
  top = 0._r8
  !$omp parallel do reduction(+:top) schedule(dynamic,4)
  do c = 0, ncol - 1, nv
    call soil_block(c, min(nv, ncol - c), 1800._r8, 144, forcing, top)
  end do
  skin = sum(top / ncol)
  write(*,'(3es22.13)') skin, sum((tsoi - 283._r8)**2), tsoi(10,ncol/2)
end program soilheat
