! Solar absorption in atmospheric columns: two-stream adding method summed over spectral bands.
module radiation
  implicit none
  integer, parameter :: wp = kind(1.0d0), nlev = 60
contains
  subroutine shortwave(ncol, nband, gas, cld, albedo, heat)
    integer, intent(in) :: ncol, nband
    real(wp), intent(in) :: gas(nlev,ncol), cld(nlev,ncol), albedo(ncol)
    real(wp), intent(out) :: heat(nlev,ncol)
    integer, parameter :: v = 32        ! divides ncol
    real(wp) :: g(v,nlev), c(v,nlev), q(v,nlev), den(v,nlev), alb(v,nlev+1), dn(v), kabs, x, r, d
    integer :: ib, ic, k, l
    !$omp parallel do private(g,c,q,den,alb,dn,kabs,x,r,d) schedule(dynamic,4)
    do ic = 0, ncol - v, v
      g = transpose(gas(:,ic+1:ic+v))
      c = transpose(cld(:,ic+1:ic+v))
      q = 0.0_wp
      alb(:,nlev+1) = albedo(ic+1:ic+v)
      do ib = 1, nband
        kabs = 0.002_wp*ib
        do k = nlev, 1, -1
          !$omp simd private(x,r,d)
          do l = 1, v
            x = 1.0_wp/(1.0_wp + c(l,k) + kabs*g(l,k))
            r = c(l,k)*x
            d = x/(1.0_wp - r*alb(l,k+1))
            den(l,k) = d
            alb(l,k) = r + x*alb(l,k+1)*d
          end do
        end do
        dn = 1361.0_wp/nband
        do k = 1, nlev
          !$omp simd private(d)
          do l = 1, v
            d = dn(l)*den(l,k)
            q(l,k) = q(l,k) + dn(l)*(1.0_wp - alb(l,k)) - d*(1.0_wp - alb(l,k+1))
            dn(l) = d
          end do
        end do
      end do
      heat(:,ic+1:ic+v) = transpose(q)
    end do
  end subroutine shortwave
end module radiation

program twostream
  use radiation
  implicit none
  integer, parameter :: ncol = 12800
  real(wp), allocatable :: gas(:,:), cld(:,:), albedo(:), heat(:,:)
  integer :: ic, k
  allocate(gas(nlev,ncol), cld(nlev,ncol), albedo(ncol), heat(nlev,ncol))
  do ic = 1, ncol
    albedo(ic) = 0.05_wp + 0.007_wp*mod(ic, 97)
    do k = 1, nlev
      gas(k,ic) = (real(k, wp)/nlev)**2*(0.5_wp + 0.01_wp*mod(ic, 53))
      cld(k,ic) = 0.002_wp + 0.001_wp*mod(ic + 7*k, 41)
    end do
  end do
  call shortwave(ncol, 64, gas, cld, albedo, heat)
  write(*,'(3es20.11)') sum(heat), sum(heat(nlev,:)), heat(30,777)
end program twostream
