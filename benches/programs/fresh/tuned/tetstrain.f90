! St Venant-Kirchhoff stress and strain energy of tetrahedra over a sequence of load steps.
program tetstrain
  implicit none
  integer, parameter :: nel = 30000, nload = 700
  real(kind(1d0)), allocatable :: u(:,:,:), dn(:,:,:), vol(:), pk(:,:,:)
  real(kind(1d0)) :: work, w, wl(nload)
  integer :: e, a, i, l
  allocate(u(3,4,nel), dn(3,4,nel), vol(nel), pk(3,3,nel))
  do e = 1, nel
    vol(e) = 1d0 + 0.01d0*mod(e, 17)
    do a = 1, 4
      do i = 1, 3
        u(i,a,e) = 1d-3*mod(e*(i + 1) + 13*a*i, 89)
        dn(i,a,e) = merge(1d0, 0d0, a == i) - merge(1d0, 0d0, a == 4) + 2d-3*mod(e + 7*a + 3*i, 53)
      end do
    end do
  end do
  pk = 0d0
  wl = 0d0
  !$omp parallel do reduction(+:wl) schedule(dynamic,4)
  do e = 1, nel, 128
    call stress(min(128, nel - e + 1), nload, u(1,1,e), dn(1,1,e), vol(e), pk(1,1,e), wl)
  end do
  work = sum(wl)
  w = wl(nload)
  print '(3es22.13)', work, w, sum(pk**2)
end program tetstrain

subroutine stress(m, nload, u, dn, vol, pk, wl)
  implicit none
  integer, intent(in) :: m, nload
  double precision, intent(in) :: u(3,4,m), dn(3,4,m), vol(m)
  double precision, intent(inout) :: pk(3,3,m), wl(nload)
  double precision, parameter :: lam = 1.2d0, mu = 0.8d0, relax = 0.9d0
  double precision :: h(128,3,3), p(128,3,3), load, w, tr
  double precision :: f11, f21, f31, f12, f22, f32, f13, f23, f33
  double precision :: g11, g21, g31, g12, g22, g32, g13, g23, g33
  double precision :: s11, s21, s31, s12, s22, s32, s13, s23, s33
  integer :: e, i, j, l
  do e = 1, m
    do j = 1, 3
      do i = 1, 3
        h(e,i,j) = sum(u(i,:,e)*dn(j,:,e))
        p(e,i,j) = pk(i,j,e)
      end do
    end do
  end do
  do l = 1, nload
    load = dble(l)/nload
    w = 0d0
    !$omp simd reduction(+:w) simdlen(8)
    do e = 1, m
      f11 = load*h(e,1,1) + 1d0
      f21 = load*h(e,2,1)
      f31 = load*h(e,3,1)
      f12 = load*h(e,1,2)
      f22 = load*h(e,2,2) + 1d0
      f32 = load*h(e,3,2)
      f13 = load*h(e,1,3)
      f23 = load*h(e,2,3)
      f33 = load*h(e,3,3) + 1d0
      g11 = 0.5d0*(f11*f11 + f21*f21 + f31*f31) - 0.5d0
      g21 = 0.5d0*(f12*f11 + f22*f21 + f32*f31)
      g31 = 0.5d0*(f13*f11 + f23*f21 + f33*f31)
      g12 = 0.5d0*(f11*f12 + f21*f22 + f31*f32)
      g22 = 0.5d0*(f12*f12 + f22*f22 + f32*f32) - 0.5d0
      g32 = 0.5d0*(f13*f12 + f23*f22 + f33*f32)
      g13 = 0.5d0*(f11*f13 + f21*f23 + f31*f33)
      g23 = 0.5d0*(f12*f13 + f22*f23 + f32*f33)
      g33 = 0.5d0*(f13*f13 + f23*f23 + f33*f33) - 0.5d0
      tr = g11 + g22 + g33
      s11 = 2d0*mu*g11 + lam*tr
      s21 = 2d0*mu*g21
      s31 = 2d0*mu*g31
      s12 = 2d0*mu*g12
      s22 = 2d0*mu*g22 + lam*tr
      s32 = 2d0*mu*g32
      s13 = 2d0*mu*g13
      s23 = 2d0*mu*g23
      s33 = 2d0*mu*g33 + lam*tr
      p(e,1,1) = relax*p(e,1,1) + (1d0 - relax)*(f11*s11 + f12*s21 + f13*s31)
      p(e,2,1) = relax*p(e,2,1) + (1d0 - relax)*(f21*s11 + f22*s21 + f23*s31)
      p(e,3,1) = relax*p(e,3,1) + (1d0 - relax)*(f31*s11 + f32*s21 + f33*s31)
      p(e,1,2) = relax*p(e,1,2) + (1d0 - relax)*(f11*s12 + f12*s22 + f13*s32)
      p(e,2,2) = relax*p(e,2,2) + (1d0 - relax)*(f21*s12 + f22*s22 + f23*s32)
      p(e,3,2) = relax*p(e,3,2) + (1d0 - relax)*(f31*s12 + f32*s22 + f33*s32)
      p(e,1,3) = relax*p(e,1,3) + (1d0 - relax)*(f11*s13 + f12*s23 + f13*s33)
      p(e,2,3) = relax*p(e,2,3) + (1d0 - relax)*(f21*s13 + f22*s23 + f23*s33)
      p(e,3,3) = relax*p(e,3,3) + (1d0 - relax)*(f31*s13 + f32*s23 + f33*s33)
      w = w + (0.5d0*vol(e)*s11*g11 + 0.5d0*vol(e)*s21*g21 + 0.5d0*vol(e)*s31*g31 &
        + 0.5d0*vol(e)*s12*g12 + 0.5d0*vol(e)*s22*g22 + 0.5d0*vol(e)*s32*g32 &
        + 0.5d0*vol(e)*s13*g13 + 0.5d0*vol(e)*s23*g23 + 0.5d0*vol(e)*s33*g33)
    end do
    wl(l) = wl(l) + w
  end do
  do e = 1, m
    pk(:,:,e) = p(e,:,:)
  end do
end subroutine stress
