! SU(3) lattice gauge field: APE smearing followed by a staggered-fermion
! CG inversion and the pion correlator.
module lattice
  implicit none
  integer, parameter :: dbl = kind(1.0d0)
  integer :: ls, lt, vol
  integer, allocatable :: iup(:,:), idn(:,:), tslice(:)
  real(dbl), allocatable :: eta(:,:)
  complex(dbl), allocatable :: u(:,:,:,:)
  logical :: verbose
contains
  subroutine make_geometry()
    integer :: n, mu, x(4), ext(4), str(4)
    ext = [ls, ls, ls, lt]
    str = [1, ls, ls**2, ls**3]
    vol = product(ext)
    allocate(iup(4,vol), idn(4,vol), tslice(vol), eta(4,vol), u(3,3,4,vol))
    do n = 1, vol
      x = mod((n - 1)/str, ext)
      tslice(n) = x(4)
      do mu = 1, 4
        iup(mu,n) = n + (mod(x(mu) + 1, ext(mu)) - x(mu))*str(mu)
        idn(mu,n) = n + (modulo(x(mu) - 1, ext(mu)) - x(mu))*str(mu)
        eta(mu,n) = 1 - 2*mod(sum(x(1:mu-1)), 2)
      end do
    end do
  end subroutine make_geometry
end module lattice

module su3
  use lattice, only: dbl
  implicit none
contains
  subroutine mul_nn(a, b, c)
    complex(dbl), intent(in) :: a(3,3), b(3,3)
    complex(dbl), intent(out) :: c(3,3)
    integer :: j
    do j = 1, 3
      c(1,j) = a(1,1)*b(1,j) + a(1,2)*b(2,j) + a(1,3)*b(3,j)
      c(2,j) = a(2,1)*b(1,j) + a(2,2)*b(2,j) + a(2,3)*b(3,j)
      c(3,j) = a(3,1)*b(1,j) + a(3,2)*b(2,j) + a(3,3)*b(3,j)
    end do
  end subroutine mul_nn

  subroutine adjoint(a, b)
    complex(dbl), intent(in) :: a(3,3)
    complex(dbl), intent(out) :: b(3,3)
    b = conjg(transpose(a))
  end subroutine adjoint

  subroutine reunit(a)
    complex(dbl), intent(inout) :: a(3,3)
    a(:,1) = a(:,1)/sqrt(real(dot_product(a(:,1), a(:,1)), dbl))
    a(:,2) = a(:,2) - dot_product(a(:,1), a(:,2))*a(:,1)
    a(:,2) = a(:,2)/sqrt(real(dot_product(a(:,2), a(:,2)), dbl))
    a(1,3) = conjg(a(2,1)*a(3,2) - a(3,1)*a(2,2))
    a(2,3) = conjg(a(3,1)*a(1,2) - a(1,1)*a(3,2))
    a(3,3) = conjg(a(1,1)*a(2,2) - a(2,1)*a(1,2))
  end subroutine reunit
end module su3

module gauge
  use lattice
  use su3
  implicit none
  complex(dbl), private :: t1(3,3), t2(3,3), t3(3,3)
  !$omp threadprivate(t1, t2, t3)
contains
  subroutine warm_start(eps)
    real(dbl), intent(in) :: eps
    integer :: n, mu, i, j
    real(dbl) :: z
    !$omp parallel do private(z)
    do n = 1, vol
      do mu = 1, 4
        do j = 1, 3
          do i = 1, 3
            z = mod((n*37 + mu*11 + 3*j + i)*(1.0d0 + i + 3*j + 13*mu), 1009.0d0)
            u(i,j,mu,n) = eps*cmplx(sin(z*z), cos(3*z), dbl)
          end do
          u(j,j,mu,n) = u(j,j,mu,n) + 1
        end do
        call reunit(u(1,1,mu,n))
      end do
    end do
  end subroutine warm_start

  subroutine staple(n, mu, s)
    integer, intent(in) :: n, mu
    complex(dbl), intent(out) :: s(3,3)
    integer :: nu, m
    s = 0
    do nu = 1, 4
      if (nu == mu) cycle
      call mul_nn(u(1,1,nu,n), u(1,1,mu,iup(nu,n)), t1)
      call adjoint(u(1,1,nu,iup(mu,n)), t2)
      call mul_nn(t1, t2, t3)
      s = s + t3
      m = idn(nu,n)
      call adjoint(u(1,1,nu,m), t2)
      call mul_nn(t2, u(1,1,mu,m), t1)
      call mul_nn(t1, u(1,1,nu,iup(mu,m)), t3)
      s = s + t3
    end do
  end subroutine staple

  subroutine ape_smear(alpha, plaq)
    real(dbl), intent(in) :: alpha
    real(dbl), intent(out) :: plaq     ! before smearing
    complex(dbl), allocatable, save :: unew(:,:,:,:)
    complex(dbl) :: s(3,3)
    integer :: n, mu
    if (.not. allocated(unew)) allocate(unew(3,3,4,vol))
    plaq = 0
    !$omp parallel private(s)
    !$omp do reduction(+:plaq)
    do n = 1, vol
      do mu = 1, 4
        call staple(n, mu, s)
        plaq = plaq + real(sum(conjg(s)*u(:,:,mu,n)), dbl)
        unew(:,:,mu,n) = (1 - alpha)*u(:,:,mu,n) + alpha/6*s
        call reunit(unew(1,1,mu,n))
      end do
    end do
    !$omp do
    do n = 1, vol
      u(:,:,:,n) = unew(:,:,:,n)
    end do
    !$omp end parallel
    plaq = plaq/(72*vol)
  end subroutine ape_smear
end module gauge

module fermion
  use lattice
  implicit none
contains
  ! y = (mass + sgn*Dslash) x
  subroutine dirac(mass, sgn, x, y)
    real(dbl), intent(in) :: mass, sgn
    complex(dbl), intent(in) :: x(3,vol)
    complex(dbl), intent(out) :: y(3,vol)
    integer :: n, mu, c, nf, nb
    complex(dbl) :: hop
    !$omp parallel do private(nf, nb, hop)
    do n = 1, vol
      y(:,n) = mass*x(:,n)
      do mu = 1, 4
        nf = iup(mu,n)
        nb = idn(mu,n)
        do c = 1, 3
          hop = sum(u(c,:,mu,n)*x(:,nf)) - dot_product(u(:,c,mu,nb), x(:,nb))
          y(c,n) = y(c,n) + 0.5d0*sgn*eta(mu,n)*hop
        end do
      end do
    end do
  end subroutine dirac

  function norm2sq(x) result(s)
    complex(dbl), intent(in) :: x(3*vol)
    real(dbl) :: s
    integer :: i
    s = 0
    !$omp parallel do reduction(+:s)
    do i = 1, 3*vol
      s = s + real(x(i))**2 + aimag(x(i))**2
    end do
  end function norm2sq

  subroutine axpby(a, x, b, y)
    real(dbl), intent(in) :: a, b
    complex(dbl), intent(in) :: x(3*vol)
    complex(dbl), intent(inout) :: y(3*vol)
    integer :: i
    !$omp parallel do
    do i = 1, 3*vol
      y(i) = a*x(i) + b*y(i)
    end do
  end subroutine axpby

  subroutine invert(mass, b, x)
    real(dbl), intent(in) :: mass
    complex(dbl), intent(in) :: b(3,vol)
    complex(dbl), intent(out) :: x(3,vol)
    complex(dbl), allocatable :: r(:,:), p(:,:), mp(:,:), ap(:,:)
    real(dbl) :: rr, rrold, a
    integer :: iter
    allocate(r(3,vol), p(3,vol), mp(3,vol), ap(3,vol))
    x = 0
    call dirac(mass, -1.0d0, b, r)
    p = r
    rr = norm2sq(r)
    do iter = 1, 200
      call dirac(mass, 1.0d0, p, mp)
      call dirac(mass, -1.0d0, mp, ap)
      a = rr/norm2sq(mp)
      call axpby(a, p, 1.0d0, x)
      call axpby(-a, ap, 1.0d0, r)
      rrold = rr
      rr = norm2sq(r)
      if (verbose) print *, 'cg', iter, rr
      if (rr < 1.0d-20) exit
      call axpby(1.0d0, r, rr/rrold, p)
    end do
  end subroutine invert
end module fermion

program su3flow
  use gauge
  use fermion
  implicit none
  complex(dbl), allocatable :: src(:,:), prop(:,:)
  real(dbl), allocatable :: corr(:)
  real(dbl) :: plaq
  integer :: k, n, nsrc
  ls = 10 + 2*command_argument_count()
  lt = 16
  nsrc = min(3, 1 + command_argument_count())
  verbose = command_argument_count() > 2
  call make_geometry()
  call warm_start(0.35d0)
  do k = 1, 12
    call ape_smear(0.3d0, plaq)
    if (mod(k, 4) == 1) print '(a,i3,es22.13)', ' plaquette', k, plaq
  end do
  allocate(src(3,vol), prop(3,vol), corr(0:lt-1))
  corr = 0
  do k = 1, nsrc
    src = 0
    src(k,1) = 1
    call invert(0.25d0, src, prop)
    do n = 1, vol
      corr(tslice(n)) = corr(tslice(n)) + sum(abs(prop(:,n))**2)
    end do
  end do
  do k = 0, 3
    print '(a,i3,es22.13)', ' pion     ', k, corr(k)
  end do
end program su3flow
