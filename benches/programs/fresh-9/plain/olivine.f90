! Rotation of the crystal axes of olivine grains in a slowly turning mantle
! shear flow, and the strength of the fabric that results.
module fabric
  implicit none
  integer, parameter :: rk = kind(1d0)
  type grain
    real(rk) :: axis(3,3)
    real(rk) :: shape_factor, work
  end type grain
contains
  subroutine rotate(g, strain, spin, dt)
    type(grain), intent(inout) :: g(:)
    real(rk), intent(in) :: strain(3,3), spin(3,3), dt
    real(rk) :: e(3), w(3), p(3), stretch
    integer :: n, a, i, j
    do n = 1, size(g)
      do a = 1, 3
        do i = 1, 3
          e(i) = 0
          w(i) = 0
          do j = 1, 3
            e(i) = e(i) + strain(i,j)*g(n)%axis(j,a)
            w(i) = w(i) + spin(i,j)*g(n)%axis(j,a)
          end do
        end do
        stretch = dot_product(e, g(n)%axis(:,a))
        p = g(n)%axis(:,a) + dt*(w + g(n)%shape_factor*(e - stretch*g(n)%axis(:,a)))
        g(n)%axis(:,a) = p/sqrt(sum(p**2))
        g(n)%work = g(n)%work + dt*stretch**2/a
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
    call rotate(g, (grad + transpose(grad))/2, (grad - transpose(grad))/2, 0.005_rk)
  end do
  m = 0
  do n = 1, ngrain
    m = m + g(n)%axis(1,:)**2
  end do
  print '(ES20.12)', m/ngrain, sum(g%work)
end program olivine
