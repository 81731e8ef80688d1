! Rotation of the crystal axes of olivine grains in a slowly turning mantle
! shear flow, and the strength of the fabric that results.
! Tuned: time and grain loops interchanged, blocks of grains transposed into a buffer, SIMD across grains, threads over blocks.
module fabric
  implicit none
  integer, parameter :: rk = kind(1d0)
  type grain
    real(rk) :: axis(3,3)
    real(rk) :: shape_factor, work
  end type grain
contains
  subroutine rotate(g, nstep, s, o, dt)
    type(grain), intent(inout) :: g(:)
    integer, intent(in) :: nstep
    real(rk), intent(in) :: s(3,3,nstep), o(3,3,nstep), dt
    integer, parameter :: nb = 64
    real(rk) :: q(nb,3,3), f(nb), work(nb), x, y, z, e1, e2, e3, st, r, da
    integer :: n0, n, l, a, t
    !$omp parallel do schedule(dynamic) private(q, f, work, x, y, z, e1, e2, e3, st, r, da, n)
    do n0 = 0, size(g) - 1, nb
      do l = 1, nb
        n = min(n0 + l, size(g))
        q(l,:,:) = g(n)%axis
        f(l) = g(n)%shape_factor
        work(l) = g(n)%work
      end do
      do t = 1, nstep
        do a = 1, 3
          da = dt/a
          !$omp simd simdlen(8) private(x, y, z, e1, e2, e3, st, r)
          do l = 1, nb
            x = q(l,1,a); y = q(l,2,a); z = q(l,3,a)
            e1 = s(1,1,t)*x + s(1,2,t)*y + s(1,3,t)*z
            e2 = s(2,1,t)*x + s(2,2,t)*y + s(2,3,t)*z
            e3 = s(3,1,t)*x + s(3,2,t)*y + s(3,3,t)*z
            st = e1*x + e2*y + e3*z
            e1 = x + dt*(o(1,1,t)*x + o(1,2,t)*y + o(1,3,t)*z + f(l)*(e1 - st*x))
            e2 = y + dt*(o(2,1,t)*x + o(2,2,t)*y + o(2,3,t)*z + f(l)*(e2 - st*y))
            e3 = z + dt*(o(3,1,t)*x + o(3,2,t)*y + o(3,3,t)*z + f(l)*(e3 - st*z))
            r = sqrt(e1*e1 + e2*e2 + e3*e3)
            q(l,1,a) = e1/r; q(l,2,a) = e2/r; q(l,3,a) = e3/r
            work(l) = work(l) + da*st**2
          end do
        end do
      end do
      do l = 1, min(nb, size(g) - n0)
        g(n0+l)%axis = q(l,:,:)
        g(n0+l)%work = work(l)
      end do
    end do
  end subroutine rotate
end module fabric

program olivine
  use fabric
  implicit none
  integer, parameter :: ngrain = 120000, nstep = 720
  type(grain), allocatable :: g(:)
  real(rk) :: grad(3,3), phi, c, s, m(3)
  integer :: n, it
  real(rk) :: strain(3,3,nstep), spin(3,3,nstep)
  allocate (g(ngrain))
  do n = 1, ngrain
    c = 1 - (2*n - 1.0_rk)/ngrain
    s = sqrt(1 - c*c)
    phi = 2.399963229728653_rk*mod(n, 4181)
    g(n)%axis(:,1) = [s*cos(phi), s*sin(phi), c]
    g(n)%axis(:,2) = [c*cos(phi), c*sin(phi), -s]
    g(n)%axis(:,3) = [-sin(phi), cos(phi), 0.0_rk]
    g(n)%shape_factor = 0.5_rk + 0.04_rk*mod(n, 11)
    g(n)%work = 0
  end do
  do it = 1, nstep
    grad = 0
    grad(1,3) = cos(0.002_rk*it)
    grad(2,3) = sin(0.002_rk*it)
    grad(1,1) = 0.1_rk
    grad(3,3) = -0.1_rk
    strain(:,:,it) = (grad + transpose(grad))/2
    spin(:,:,it) = (grad - transpose(grad))/2
  end do
  call rotate(g, nstep, strain, spin, 0.005_rk)
  m = 0
  do n = 1, ngrain
    m = m + g(n)%axis(1,:)**2
  end do
  print '(ES20.12)', m/ngrain, sum(g%work)
end program olivine
