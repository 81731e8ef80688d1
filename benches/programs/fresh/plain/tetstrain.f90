! St Venant-Kirchhoff stress and strain energy of tetrahedra over a sequence of load steps.
program tetstrain
  implicit none
  integer, parameter :: nel = 30000, nload = 700
  real(kind(1d0)), allocatable :: u(:,:,:), dn(:,:,:), vol(:), pk(:,:,:)
  real(kind(1d0)) :: work, w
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
  work = 0d0
  do l = 1, nload
    call stress(nel, dble(l)/nload, u, dn, vol, pk, w)
    work = work + w
  end do
  print '(3es22.13)', work, w, sum(pk**2)
end program tetstrain

subroutine stress(nel, load, u, dn, vol, pk, w)
  implicit none
  integer, intent(in) :: nel
  double precision, intent(in) :: load, u(3,4,nel), dn(3,4,nel), vol(nel)
  double precision, intent(inout) :: pk(3,3,nel)
  double precision, intent(out) :: w
  double precision, parameter :: lam = 1.2d0, mu = 0.8d0, relax = 0.9d0
  double precision :: f(3,3), g(3,3), s(3,3), t, tr
  integer :: e, i, j, k, a
  w = 0d0
  do e = 1, nel
    do j = 1, 3
      do i = 1, 3
        t = 0d0
        do a = 1, 4
          t = t + u(i,a,e)*dn(j,a,e)
        end do
        f(i,j) = load*t
      end do
      f(j,j) = f(j,j) + 1d0
    end do
    do j = 1, 3
      do i = 1, 3
        t = 0d0
        do k = 1, 3
          t = t + f(k,i)*f(k,j)
        end do
        g(i,j) = 0.5d0*t
      end do
      g(j,j) = g(j,j) - 0.5d0
    end do
    tr = g(1,1) + g(2,2) + g(3,3)
    do j = 1, 3
      do i = 1, 3
        s(i,j) = 2d0*mu*g(i,j)
      end do
      s(j,j) = s(j,j) + lam*tr
    end do
    do j = 1, 3
      do i = 1, 3
        t = 0d0
        do k = 1, 3
          t = t + f(i,k)*s(k,j)
        end do
        pk(i,j,e) = relax*pk(i,j,e) + (1d0 - relax)*t
        w = w + 0.5d0*vol(e)*s(i,j)*g(i,j)
      end do
    end do
  end do
end subroutine stress
