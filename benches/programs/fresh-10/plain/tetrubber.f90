! Strain energy and stresses of St Venant-Kirchhoff tetrahedra under a sequence of twisting load steps.
module elements
  implicit none
  type tetra
    integer :: node(4)
    real(8) :: grad(3,4), volume, lambda, mu
    real(8) :: peak = 0
  end type tetra
contains
  subroutine respond(el, u, energy)
    type(tetra), intent(inout) :: el(:)
    real(8), intent(in) :: u(:,:)
    real(8), intent(out) :: energy
    real(8) :: f(3,3), e(3,3), s(3,3), tr, dev
    integer :: n, a, i, j, k
    energy = 0
    do n = 1, size(el)
      f = 0
      do i = 1, 3
        f(i,i) = 1
      end do
      do a = 1, 4
        do j = 1, 3
          do i = 1, 3
            f(i,j) = f(i,j) + u(i,el(n)%node(a))*el(n)%grad(j,a)
          end do
        end do
      end do
      do j = 1, 3
        do i = 1, 3
          e(i,j) = 0
          do k = 1, 3
            e(i,j) = e(i,j) + 0.5d0*f(k,i)*f(k,j)
          end do
        end do
        e(j,j) = e(j,j) - 0.5d0
      end do
      tr = e(1,1) + e(2,2) + e(3,3)
      s = 2*el(n)%mu*e
      do i = 1, 3
        s(i,i) = s(i,i) + el(n)%lambda*tr
      end do
      energy = energy + 0.5d0*el(n)%volume*sum(s*e)
      dev = sum(s*s) - (s(1,1) + s(2,2) + s(3,3))**2/3
      el(n)%peak = max(el(n)%peak, sqrt(1.5d0*abs(dev)))
    end do
  end subroutine respond
end module elements

program tetrubber
  use elements
  implicit none
  integer, parameter :: m = 50, nstep = 400
  type(tetra), allocatable :: el(:)
  real(8), allocatable :: twist(:,:), bend(:,:), u(:,:)
  real(8) :: x, y, z, energy, work
  integer :: i, j, k, n, p, step
  allocate (el((m-1)**3), twist(3,m**3), bend(3,m**3), u(3,m**3))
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
  work = 0
  do step = 1, nstep
    u = sin(0.02d0*step)*twist + 0.3d0*cos(0.05d0*step)*bend
    call respond(el, u, energy)
    work = work + energy
  end do
  print '(ES20.12)', work, sum(el%peak), maxval(el%peak)
end program tetrubber
