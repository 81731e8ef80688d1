! Harmonic response of a condensed structure to many load cases: L D L' factorization
! of the dynamic stiffness K - w**2 M, row by row, and substitution for all the loads.
module symmetric
  implicit none
contains
  subroutine ldl(a, d)
    real(8), intent(inout) :: a(:,:)
    real(8), intent(out) :: d(:)
    real(8) :: t
    integer :: i, j, k
    do i = 1, size(d)
      do j = 1, i - 1
        t = a(i,j)
        do k = 1, j - 1
          t = t - a(i,k)*d(k)*a(j,k)
        end do
        a(i,j) = t/d(j)
      end do
      d(i) = a(i,i)
      do k = 1, i - 1
        d(i) = d(i) - d(k)*a(i,k)**2
      end do
    end do
  end subroutine ldl

  subroutine substitute(a, d, x)
    real(8), intent(in) :: a(:,:), d(:)
    real(8), intent(inout) :: x(:,:)
    integer :: n, i, m
    n = size(d)
    do m = 1, size(x, 2)
      do i = 1, n - 1
        x(i+1:n,m) = x(i+1:n,m) - a(i+1:n,i)*x(i,m)
      end do
      x(:,m) = x(:,m)/d
      do i = n - 1, 1, -1
        x(i,m) = x(i,m) - dot_product(a(i+1:n,i), x(i+1:n,m))
      end do
    end do
  end subroutine substitute
end module symmetric

program dynstiff
  use symmetric
  implicit none
  integer, parameter :: ndof = 1130, nload = 420
  real(8), parameter :: omega = 1.3d0
  real(8), allocatable :: z(:,:), d(:), x(:,:)
  real(8) :: mass, chk
  integer :: i, j
  allocate (z(ndof,ndof), d(ndof), x(ndof,nload))
  do j = 1, ndof
    do i = 1, ndof
      z(i,j) = -(1 + 0.1d0*mod(i*j, 7))/(3 + abs(i - j))
    end do
    mass = merge(30d0, 1 + 0.2d0*mod(j, 5), mod(j, 17) == 0)
    z(j,j) = 22 - omega**2*mass
  end do
  do j = 1, nload
    do i = 1, ndof
      x(i,j) = mod(11*i + 3*j + i*j, 37) - 12
    end do
  end do
  call ldl(z, d)
  call substitute(z, d, x)
  chk = 0
  do j = 1, nload
    do i = 1, ndof
      chk = chk + x(i,j)**2*(1 + mod(i + 7*j, 13))
    end do
  end do
  print '(ES20.12)', chk, sum(log(abs(d))), real(count(d < 0), 8)
end program dynstiff
