! Damped precession of an ensemble of anisotropic magnetic grains in a rotating field.
program macrospin
  implicit none
  integer, parameter :: ngrain = 16000, nstep = 3000
  double precision, parameter :: dt = 0.005d0, alpha = 0.3d0
  double precision, allocatable :: m(:,:), aniso(:,:,:)
  integer, parameter :: v = 128                ! divides ngrain
  double precision :: happ(3,nstep), s(v,3), k(v,3,3), h1, h2, h3, n1, n2, n3, mh, norm
  integer :: g, a, b, step, l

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
    happ(:,step) = [0.5d0*cos(step*dt), 0.5d0*sin(step*dt), 1.2d0]
  end do
  !$omp parallel do private(s,k) schedule(dynamic)
  do g = 0, ngrain - v, v
    do l = 1, v
      s(l,:) = m(:,g+l)
      k(l,:,:) = aniso(:,:,g+l)
    end do
    do step = 1, nstep
      !$omp simd private(h1,h2,h3,n1,n2,n3,mh,norm)
      do l = 1, v
        h1 = happ(1,step) + k(l,1,1)*s(l,1) + k(l,1,2)*s(l,2) + k(l,1,3)*s(l,3)
        h2 = happ(2,step) + k(l,2,1)*s(l,1) + k(l,2,2)*s(l,2) + k(l,2,3)*s(l,3)
        h3 = happ(3,step) + k(l,3,1)*s(l,1) + k(l,3,2)*s(l,2) + k(l,3,3)*s(l,3)
        mh = s(l,1)*h1 + s(l,2)*h2 + s(l,3)*h3
        n1 = s(l,1) + dt*(alpha*(h1 - mh*s(l,1)) - (s(l,2)*h3 - s(l,3)*h2))
        n2 = s(l,2) + dt*(alpha*(h2 - mh*s(l,2)) - (s(l,3)*h1 - s(l,1)*h3))
        n3 = s(l,3) + dt*(alpha*(h3 - mh*s(l,3)) - (s(l,1)*h2 - s(l,2)*h1))
        norm = 1/sqrt(n1**2 + n2**2 + n3**2)
        s(l,1) = n1*norm
        s(l,2) = n2*norm
        s(l,3) = n3*norm
      end do
    end do
    do l = 1, v
      m(:,g+l) = s(l,:)
    end do
  end do

  print '(3es20.11)', sum(m(1,:)**2), sum(m(2,:)**2), sum(m(3,:))
end program macrospin
