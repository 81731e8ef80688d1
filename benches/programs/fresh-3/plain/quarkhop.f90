! Quark propagator on a periodic 4-D lattice by the hopping expansion: repeated
! products of 3 x 3 complex link matrices with the colour vectors of the neighbours.
program quarkhop
  implicit none
  integer, parameter :: len(4) = [10, 10, 8, 16], nsite = product(len), nhop = 520
  complex(8), allocatable :: u(:,:,:,:), src(:,:), psi(:,:)
  integer, allocatable :: up(:,:), dn(:,:)
  real(8) :: chk
  integer :: s, mu, a, b, stride, x
  allocate (u(3,3,4,nsite), src(3,nsite), psi(3,nsite), up(4,nsite), dn(4,nsite))
  do s = 1, nsite
    stride = 1
    do mu = 1, 4
      x = mod((s - 1)/stride, len(mu))
      up(mu,s) = s + stride*(modulo(x + 1, len(mu)) - x)
      dn(mu,s) = s + stride*(modulo(x - 1, len(mu)) - x)
      stride = stride*len(mu)
      do b = 1, 3
        do a = 1, 3
          u(a,b,mu,s) = 0.02d0*cmplx(mod(s*a + 5*b + mu, 13) - 6, mod(s*b + 3*a*mu, 11) - 5, 8)
        end do
        u(b,b,mu,s) = u(b,b,mu,s) + 0.95d0
      end do
    end do
    do a = 1, 3
      src(a,s) = cmplx(1 + mod(s*a, 7), mod(s + a, 5), 8)
    end do
  end do
  call expand(nsite, nhop, 0.122d0, u, up, dn, src, psi)
  chk = 0
  do s = 1, nsite
    chk = chk + sum(real(psi(:,s))**2 + aimag(psi(:,s))**2)*(1 + mod(s, 19))
  end do
  print '(ES20.12)', chk, real(sum(conjg(src)*psi))
end program quarkhop

subroutine expand(nsite, nhop, kappa, u, up, dn, src, psi)
  implicit none
  integer, intent(in) :: nsite, nhop, up(4,nsite), dn(4,nsite)
  real(8), intent(in) :: kappa
  complex(8), intent(in) :: u(3,3,4,nsite), src(3,nsite)
  complex(8), intent(out) :: psi(3,nsite)
  complex(8), allocatable :: chi(:,:)
  complex(8) :: acc(3)
  integer :: n, s, mu, a, b
  allocate (chi(3,nsite))
  psi = src
  do n = 1, nhop
    do s = 1, nsite
      acc = 0
      do mu = 1, 4
        do a = 1, 3
          do b = 1, 3
            acc(a) = acc(a) + u(a,b,mu,s)*psi(b,up(mu,s)) &
                            - conjg(u(b,a,mu,dn(mu,s)))*psi(b,dn(mu,s))
          end do
        end do
      end do
      do a = 1, 3
        chi(a,s) = src(a,s) + kappa*acc(a)
      end do
    end do
    psi = chi
  end do
end subroutine expand
