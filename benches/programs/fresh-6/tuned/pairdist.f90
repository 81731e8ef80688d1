! Neutron-weighted pair distribution function of a model liquid in a periodic box,
! averaged over several configurations.
! Tuned: the pair loop is split into a vector loop for the bins and a scalar loop for the
! histogram, with spare bins for distant pairs; each thread keeps its own histogram.
program pairdist
  implicit none
  integer, parameter :: natom = 5100, nframe = 5, nbin = 400
  double precision, parameter :: box = 54.2d0, pi = 3.141592653589793d0
  double precision :: x(natom), y(natom), z(natom), b(natom)
  double precision :: hist(nbin), g(nbin), rmax, dr, shell, s1, s2
  integer :: frame, k, seed

  seed = 4711
  rmax = box/2
  dr = rmax/nbin
  hist = 0d0
  do k = 1, natom
     x(k) = box*uniform()
     y(k) = box*uniform()
     z(k) = box*uniform()
     b(k) = merge(5.803d0, 6.671d0, mod(k, 3) == 0)
  end do

  do frame = 1, nframe
     call shake(0.8d0)
     call sample()
  end do

  s1 = 0d0
  s2 = 0d0
  do k = 1, nbin
     shell = 4*pi/3*(k**3 - (k - 1)**3)*dr**3
     g(k) = 2*hist(k)*box**3/(shell*nframe*sum(b)**2)
     s1 = s1 + g(k)*(1 + mod(k, 7))
     s2 = s2 + g(k)**2*k*dr
  end do
  write (*, '(ES20.12)') sum(hist), s1, s2

contains

  double precision function uniform()
    seed = int(mod(16807_8*seed, 2147483647_8))
    uniform = seed/2147483647d0
  end function uniform

  subroutine shake(amp)
    double precision, intent(in) :: amp
    integer :: i
    do i = 1, natom
       x(i) = modulo(x(i) + amp*(uniform() - 0.5d0), box)
       y(i) = modulo(y(i) + amp*(uniform() - 0.5d0), box)
       z(i) = modulo(z(i) + amp*(uniform() - 0.5d0), box)
    end do
  end subroutine shake

  ! distance to the nearest periodic image along one axis
  double precision function image(d)
    double precision, intent(in) :: d
    image = min(abs(d), box - abs(d))
  end function image

  subroutine sample()
    ! No distance exceeds sqrt(3)*rmax, so 2*nbin bins hold every pair.
    double precision :: r, h(2*nbin), bi
    integer :: i, j, ibin(natom)
    h = 0d0
    !$omp parallel do schedule(dynamic,16) private(r, bi, ibin) reduction(+:h)
    do i = 1, natom - 1
       !$omp simd private(r)
       do j = i + 1, natom
          r = sqrt(image(x(j) - x(i))**2 + image(y(j) - y(i))**2 + image(z(j) - z(i))**2)
          ibin(j) = int(r/dr) + 1
       end do
       bi = b(i)
       do j = i + 1, natom
          h(ibin(j)) = h(ibin(j)) + bi*b(j)
       end do
    end do
    hist = hist + h(1:nbin)
  end subroutine sample

end program pairdist
