! Damped precession of an ensemble of anisotropic magnetic grains in a rotating field.
program macrospin
  implicit none
  integer, parameter :: ngrain = 16000, nstep = 3000
  double precision, parameter :: dt = 0.005d0, alpha = 0.3d0
  double precision, allocatable :: m(:,:), aniso(:,:,:)
  double precision :: happ(3), h(3), new(3), mh, norm
  integer :: g, a, b, step
  integer, parameter :: nxt(3) = [2, 3, 1], prv(3) = [3, 1, 2]

  allocate(m(3,ngrain), aniso(3,3,ngrain))
  do g = 1, ngrain
    m(:,g) = [0.6d0*cos(0.1d0*g), 0.6d0*sin(0.1d0*g), 0.8d0]
    do b = 1, 3
      do a = 1, 3
        aniso(a,b,g) = 0.01d0*mod(g*(a + b) + a*b, 23)
      end do
    end do
  end do

  do step = 1, nstep
    happ = [0.5d0*cos(step*dt), 0.5d0*sin(step*dt), 1.2d0]
    do g = 1, ngrain
      mh = 0
      do a = 1, 3
        h(a) = happ(a)
        do b = 1, 3
          h(a) = h(a) + aniso(a,b,g)*m(b,g)
        end do
        mh = mh + m(a,g)*h(a)
      end do
      norm = 0
      do a = 1, 3
        new(a) = m(a,g) + dt*(alpha*(h(a) - mh*m(a,g)) - (m(nxt(a),g)*h(prv(a)) - m(prv(a),g)*h(nxt(a))))
        norm = norm + new(a)**2
      end do
      norm = 1/sqrt(norm)
      do a = 1, 3
        m(a,g) = new(a)*norm
      end do
    end do
  end do

  print '(3es20.11)', sum(m(1,:)**2), sum(m(2,:)**2), sum(m(3,:))
end program macrospin
