! Strain energy and stresses of St Venant-Kirchhoff tetrahedra under a sequence of twisting load steps.
! Tuned: elements blocked outside the load steps, copied to transposed temporaries, SIMD across elements, threads.
module elements
  implicit none
  type tetra
    integer :: node(4)
    real(8) :: grad(3,4), volume, lambda, mu
    real(8) :: peak = 0
  end type tetra
contains
  subroutine respond(el, twist, bend, p, q, work)
    type(tetra), intent(inout) :: el(:)
    real(8), intent(in) :: twist(:,:), bend(:,:), p(:), q(:)
    real(8), intent(out) :: work
    integer, parameter :: nb = 32
    real(8) :: tw(nb,3,4), be(nb,3,4), g(nb,3,4), vol(nb), la(nb), mu(nb), pk(nb), en(nb), f(nb,3,3)
    real(8) :: e1, e2, e3, e4, e5, e6, s1, s2, s3, s4, s5, s6, tr, u1, u2, u3, u4
    integer :: n0, n, l, a, i, j, step
    work = 0
    !$omp parallel do schedule(dynamic,16) private(tw, be, g, vol, la, mu, pk, en, f, n) reduction(+:work)
    do n0 = 0, size(el) - 1, nb
      do l = 1, nb
        n = min(n0 + l, size(el))
        do a = 1, 4
          tw(l,:,a) = twist(:,el(n)%node(a))
          be(l,:,a) = bend(:,el(n)%node(a))
        end do
        g(l,:,:) = el(n)%grad
        vol(l) = el(n)%volume; la(l) = el(n)%lambda; mu(l) = el(n)%mu; pk(l) = el(n)%peak
      end do
      en = 0
      do step = 1, size(p)
        do i = 1, 3
          !$omp simd private(u1, u2, u3, u4)
          do l = 1, nb
            u1 = p(step)*tw(l,i,1) + q(step)*be(l,i,1)
            u2 = p(step)*tw(l,i,2) + q(step)*be(l,i,2)
            u3 = p(step)*tw(l,i,3) + q(step)*be(l,i,3)
            u4 = p(step)*tw(l,i,4) + q(step)*be(l,i,4)
            f(l,i,1) = merge(1, 0, i == 1) + u1*g(l,1,1) + u2*g(l,1,2) + u3*g(l,1,3) + u4*g(l,1,4)
            f(l,i,2) = merge(1, 0, i == 2) + u1*g(l,2,1) + u2*g(l,2,2) + u3*g(l,2,3) + u4*g(l,2,4)
            f(l,i,3) = merge(1, 0, i == 3) + u1*g(l,3,1) + u2*g(l,3,2) + u3*g(l,3,3) + u4*g(l,3,4)
          end do
        end do
        !$omp simd private(e1, e2, e3, e4, e5, e6, s1, s2, s3, s4, s5, s6, tr)
        do l = 1, nb
          e1 = 0.5d0*(f(l,1,1)**2 + f(l,2,1)**2 + f(l,3,1)**2) - 0.5d0
          e2 = 0.5d0*(f(l,1,2)**2 + f(l,2,2)**2 + f(l,3,2)**2) - 0.5d0
          e3 = 0.5d0*(f(l,1,3)**2 + f(l,2,3)**2 + f(l,3,3)**2) - 0.5d0
          e4 = 0.5d0*(f(l,1,1)*f(l,1,2) + f(l,2,1)*f(l,2,2) + f(l,3,1)*f(l,3,2))
          e5 = 0.5d0*(f(l,1,1)*f(l,1,3) + f(l,2,1)*f(l,2,3) + f(l,3,1)*f(l,3,3))
          e6 = 0.5d0*(f(l,1,2)*f(l,1,3) + f(l,2,2)*f(l,2,3) + f(l,3,2)*f(l,3,3))
          tr = la(l)*(e1 + e2 + e3)
          s1 = 2*mu(l)*e1 + tr; s2 = 2*mu(l)*e2 + tr; s3 = 2*mu(l)*e3 + tr
          s4 = 2*mu(l)*e4; s5 = 2*mu(l)*e5; s6 = 2*mu(l)*e6
          en(l) = en(l) + 0.5d0*vol(l)*(s1*e1 + s2*e2 + s3*e3 + 2*(s4*e4 + s5*e5 + s6*e6))
          pk(l) = max(pk(l), sqrt(1.5d0*abs(s1**2 + s2**2 + s3**2 + 2*(s4**2 + s5**2 + s6**2) &
                                            - (s1 + s2 + s3)**2/3)))
        end do
      end do
      do l = 1, min(nb, size(el) - n0)
        el(n0+l)%peak = pk(l)
        work = work + en(l)
      end do
    end do
  end subroutine respond
end module elements

program tetrubber
  use elements
  implicit none
  integer, parameter :: m = 50, nstep = 400
  type(tetra), allocatable :: el(:)
  real(8), allocatable :: twist(:,:), bend(:,:)
  real(8) :: x, y, z, work
  integer :: i, j, k, n, p, step
  allocate (el((m-1)**3), twist(3,m**3), bend(3,m**3))
  n = 0
  do k = 1, m
    do j = 1, m
      do i = 1, m
        p = i + m*(j - 1) + m*m*(k - 1)
        x = i - 0.5d0*m; y = j - 0.5d0*m; z = k - 1
        twist(:,p) = [-y*z, x*z, 0.1d0*x*y]/m**2
        bend(:,p) = [z*z, 0.3d0*x*y, -2*x*z]/m**2
        if (max(i, j, k) == m) cycle
        n = n + 1
        el(n)%node = [p, p + 1, p + m, p + m*m]
        el(n)%grad = reshape([-1, -1, -1, 1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 4])
        el(n)%volume = 1/6.0d0
        el(n)%mu = 1 + 0.1d0*mod(n, 11)
        el(n)%lambda = 4 + 0.2d0*mod(n, 7)
      end do
    end do
  end do
  call respond(el, twist, bend, [(sin(0.02d0*step), step = 1, nstep)], &
               [(0.3d0*cos(0.05d0*step), step = 1, nstep)], work)
  print '(ES20.12)', work, sum(el%peak), maxval(el%peak)
end program tetrubber
