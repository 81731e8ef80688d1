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
  ! Lanes are eight far-apart sites, s = k + (l-1)*nk. Where the neighbours of the eight
  ! again form one block, they are read as a vector; else gathered.
  real(8), allocatable :: w(:,:,:,:,:,:), v(:,:,:), f(:,:,:)
  integer, allocatable :: at(:,:,:)
  logical, allocatable :: whole(:,:)
  integer :: nk, n, k, l, s, t, mu
  nk = (nsite + 7)/8
  allocate (w(8,2,3,3,8,nk), v(48,nk,0:1), f(8,6,nk), at(8,8,nk), whole(8,nk))
  !$omp parallel private(s, t)
  !$omp do
  do k = 1, nk
    do l = 1, 8
      s = min(k + (l - 1)*nk, nsite)
      do mu = 1, 4
        w(l,1,:,:,mu,k) = real(u(:,:,mu,s))
        w(l,2,:,:,mu,k) = aimag(u(:,:,mu,s))
        w(l,1,:,:,mu+4,k) = -transpose(real(u(:,:,mu,dn(mu,s))))
        w(l,2,:,:,mu+4,k) = transpose(aimag(u(:,:,mu,dn(mu,s))))
        t = up(mu,s) - 1
        at(l,mu,k) = 48*mod(t, nk) + t/nk
        t = dn(mu,s) - 1
        at(l,mu+4,k) = 48*mod(t, nk) + t/nk
      end do
      f(l,1:5:2,k) = real(src(:,s))
      f(l,2:6:2,k) = aimag(src(:,s))
    end do
    do mu = 1, 8
      whole(mu,k) = all(at(:,mu,k) - at(1,mu,k) == [0, 1, 2, 3, 4, 5, 6, 7])
    end do
    v(:,k,0) = reshape(f(:,:,k), [48])
  end do
  do n = 1, nhop
    !$omp do
    do k = 1, nk
      call hop(kappa, w(:,:,:,:,:,k), at(:,:,k), whole(:,k), f(:,:,k), v(:,:,mod(n-1,2)), v(:,k,mod(n,2)))
    end do
  end do
  !$omp do
  do s = 1, nsite
    t = (s - 1)/nk
    psi(:,s) = cmplx(v(t+1:48:16,s-t*nk,mod(nhop,2)), v(t+9:48:16,s-t*nk,mod(nhop,2)), 8)
  end do
  !$omp end parallel
end subroutine expand

subroutine hop(kappa, w, at, whole, f, v, new)
  implicit none
  real(8), intent(in) :: kappa, w(8,2,3,3,8), f(8,2,3), v(0:*)
  integer, intent(in) :: at(8,8)
  logical, intent(in) :: whole(8)
  real(8), intent(out) :: new(8,2,3)
  real(8) :: acc(8,2,3), p(8,6)
  integer :: mu, a, l
  acc = 0
  do mu = 1, 8
    if (whole(mu)) then
      do a = 1, 6
        p(:,a) = v(at(1,mu)+8*a-8:at(1,mu)+8*a-1)
      end do
    else
      do a = 1, 6
        !$omp simd simdlen(8)
        do l = 1, 8
          p(l,a) = v(at(l,mu)+8*a-8)
        end do
      end do
    end if
    !GCC$ unroll 3
    do a = 1, 3
      !$omp simd simdlen(8)
      do l = 1, 8
        acc(l,1,a) = acc(l,1,a) + (w(l,1,a,1,mu)*p(l,1) - w(l,2,a,1,mu)*p(l,2) + w(l,1,a,2,mu)*p(l,3) &
                   - w(l,2,a,2,mu)*p(l,4) + w(l,1,a,3,mu)*p(l,5) - w(l,2,a,3,mu)*p(l,6))
        acc(l,2,a) = acc(l,2,a) + (w(l,1,a,1,mu)*p(l,2) + w(l,2,a,1,mu)*p(l,1) + w(l,1,a,2,mu)*p(l,4) &
                   + w(l,2,a,2,mu)*p(l,3) + w(l,1,a,3,mu)*p(l,6) + w(l,2,a,3,mu)*p(l,5))
      end do
    end do
  end do
  new = f + kappa*acc
end subroutine hop
