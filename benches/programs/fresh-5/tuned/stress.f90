! Deformation gradient and St Venant-Kirchhoff stress at the material points of a body in a steady flow.
module solid
  implicit none
  real(8), parameter :: lambda = 1.5d0, mu = 0.8d0
contains
  subroutine deform(np, nstep, dt, grad, f, mises)
    integer, intent(in) :: np, nstep
    real(8), intent(in) :: dt, grad(3,3,np)
    real(8), intent(inout) :: f(3,3,np), mises(np)
    integer :: p
    !$omp parallel do schedule(dynamic,8)
    do p = 1, np, 64
      call strip(min(64, np - p + 1), nstep, dt, grad(1,1,p), f(1,1,p), mises(p))
    end do
  end subroutine deform

  ! All steps for a strip of points, stored point index first, with the 3x3 loops unrolled.
  subroutine strip(nl, nstep, dt, grad, f, mises)
    integer, value :: nl, nstep
    real(8), value :: dt
    real(8), intent(in) :: grad(3,3,nl)
    real(8), intent(inout) :: f(3,3,nl), mises(nl)
    real(8) :: g(64,3,3), h(64,3,3), acc(64)
    integer :: n, l
    g = 0
    h = 0
    acc = 0
    do l = 1, nl
      g(l,:,:) = dt*grad(:,:,l)
      h(l,:,:) = f(:,:,l)
      acc(l) = mises(l)
    end do
    do n = 1, nstep
      call step((nl + 7)/8*8, dt, g, h, acc)
    end do
    do l = 1, nl
      f(:,:,l) = h(l,:,:)
      mises(l) = acc(l)
    end do
  end subroutine strip

  subroutine step(nl, dt, g, h, acc)
    integer, intent(in) :: nl
    real(8), intent(in) :: dt, g(64,3,3)
    real(8), intent(inout) :: h(64,3,3), acc(64)
    real(8) :: tr, j2
    real(8) :: f11, f21, f31, f12, f22, f32, f13, f23, f33
    real(8) :: s11, s21, s31, s12, s22, s32, s13, s23, s33
    real(8) :: a11, a21, a31, a12, a22, a32, a13, a23, a33
    real(8) :: t11, t21, t31, t12, t22, t32, t13, t23, t33
    integer :: l
    !$omp simd private(tr, j2) &
    !$omp private(f11, f21, f31, f12, f22, f32, f13, f23, f33) &
    !$omp private(s11, s21, s31, s12, s22, s32, s13, s23, s33) &
    !$omp private(a11, a21, a31, a12, a22, a32, a13, a23, a33) &
    !$omp private(t11, t21, t31, t12, t22, t32, t13, t23, t33)
    do l = 1, nl
      f11 = h(l,1,1) + g(l,1,1)*h(l,1,1) + g(l,1,2)*h(l,2,1) + g(l,1,3)*h(l,3,1)
      f21 = h(l,2,1) + g(l,2,1)*h(l,1,1) + g(l,2,2)*h(l,2,1) + g(l,2,3)*h(l,3,1)
      f31 = h(l,3,1) + g(l,3,1)*h(l,1,1) + g(l,3,2)*h(l,2,1) + g(l,3,3)*h(l,3,1)
      f12 = h(l,1,2) + g(l,1,1)*h(l,1,2) + g(l,1,2)*h(l,2,2) + g(l,1,3)*h(l,3,2)
      f22 = h(l,2,2) + g(l,2,1)*h(l,1,2) + g(l,2,2)*h(l,2,2) + g(l,2,3)*h(l,3,2)
      f32 = h(l,3,2) + g(l,3,1)*h(l,1,2) + g(l,3,2)*h(l,2,2) + g(l,3,3)*h(l,3,2)
      f13 = h(l,1,3) + g(l,1,1)*h(l,1,3) + g(l,1,2)*h(l,2,3) + g(l,1,3)*h(l,3,3)
      f23 = h(l,2,3) + g(l,2,1)*h(l,1,3) + g(l,2,2)*h(l,2,3) + g(l,2,3)*h(l,3,3)
      f33 = h(l,3,3) + g(l,3,1)*h(l,1,3) + g(l,3,2)*h(l,2,3) + g(l,3,3)*h(l,3,3)
      h(l,1,1) = f11
      h(l,2,1) = f21
      h(l,3,1) = f31
      h(l,1,2) = f12
      h(l,2,2) = f22
      h(l,3,2) = f32
      h(l,1,3) = f13
      h(l,2,3) = f23
      h(l,3,3) = f33
      s11 = 0.5d0*(f11*f11 + f21*f21 + f31*f31) - 0.5d0
      s21 = 0.5d0*(f12*f11 + f22*f21 + f32*f31)
      s31 = 0.5d0*(f13*f11 + f23*f21 + f33*f31)
      s12 = 0.5d0*(f11*f12 + f21*f22 + f31*f32)
      s22 = 0.5d0*(f12*f12 + f22*f22 + f32*f32) - 0.5d0
      s32 = 0.5d0*(f13*f12 + f23*f22 + f33*f32)
      s13 = 0.5d0*(f11*f13 + f21*f23 + f31*f33)
      s23 = 0.5d0*(f12*f13 + f22*f23 + f32*f33)
      s33 = 0.5d0*(f13*f13 + f23*f23 + f33*f33) - 0.5d0
      tr = s11 + s22 + s33
      s11 = 2*mu*s11 + lambda*tr
      s21 = 2*mu*s21
      s31 = 2*mu*s31
      s12 = 2*mu*s12
      s22 = 2*mu*s22 + lambda*tr
      s32 = 2*mu*s32
      s13 = 2*mu*s13
      s23 = 2*mu*s23
      s33 = 2*mu*s33 + lambda*tr
      a11 = f11*s11 + f12*s21 + f13*s31
      a21 = f21*s11 + f22*s21 + f23*s31
      a31 = f31*s11 + f32*s21 + f33*s31
      a12 = f11*s12 + f12*s22 + f13*s32
      a22 = f21*s12 + f22*s22 + f23*s32
      a32 = f31*s12 + f32*s22 + f33*s32
      a13 = f11*s13 + f12*s23 + f13*s33
      a23 = f21*s13 + f22*s23 + f23*s33
      a33 = f31*s13 + f32*s23 + f33*s33
      t11 = a11*f11 + a12*f12 + a13*f13
      t21 = a21*f11 + a22*f12 + a23*f13
      t31 = a31*f11 + a32*f12 + a33*f13
      t12 = a11*f21 + a12*f22 + a13*f23
      t22 = a21*f21 + a22*f22 + a23*f23
      t32 = a31*f21 + a32*f22 + a33*f23
      t13 = a11*f31 + a12*f32 + a13*f33
      t23 = a21*f31 + a22*f32 + a23*f33
      t33 = a31*f31 + a32*f32 + a33*f33
      tr = (t11 + t22 + t33)*(1/3d0)
      j2 = (t11 - tr)**2 + t21**2 + t31**2 + t12**2 + (t22 - tr)**2 + t32**2 + t13**2 + t23**2 + (t33 - tr)**2
      acc(l) = acc(l) + dt*sqrt(1.5d0*j2)
    end do
  end subroutine step
end module solid

program body
  use solid
  implicit none
  integer, parameter :: np = 40000, nstep = 400
  real(8), allocatable :: grad(:,:,:), f(:,:,:), mises(:)
  integer :: p, i, j
  allocate (grad(3,3,np), f(3,3,np), mises(np))
  do p = 1, np
    do j = 1, 3
      do i = 1, 3
        grad(i,j,p) = 0.04d0*(mod(p*i + 5*j*j + p/7*j, 17) - 8)
        f(i,j,p) = merge(1, 0, i == j)
      end do
    end do
  end do
  mises = 0
  call deform(np, nstep, 1d0/nstep, grad, f, mises)
  print '(ES20.12)', sum(f**2), sum(mises), maxval(mises)
end program body
