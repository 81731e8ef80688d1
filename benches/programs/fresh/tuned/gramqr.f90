! Thin QR factorisation of a tall snapshot matrix by modified Gram-Schmidt.
module orthog
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine mgs(q, r)
    real(wp), intent(inout), contiguous :: q(:,:)
    real(wp), intent(out)   :: r(:,:)
    integer, parameter :: nb = 32
    integer :: j, k0, k1, m, n
    m = size(q, 1); n = size(q, 2)
    r = 0.0_wp
    call panel(m, q, r, 1, min(n, nb))
    !$omp parallel private(k0, k1, j)
    do k0 = 1, n - nb, nb
      k1 = k0 + nb - 1
      !$omp single
      do j = k1 + 1, min(n, k1 + nb), 4
        call group(m, n, q, r, k0, k1, j)
      end do
      call panel(m, q, r, k1 + 1, min(n, k1 + nb))
      !$omp end single nowait
      !$omp do schedule(dynamic,2)
      do j = k1 + nb + 1, n, 4
        call group(m, n, q, r, k0, k1, j)
      end do
    end do
    !$omp end parallel
  end subroutine mgs

  subroutine project(m, x, y, rr)
    integer, intent(in) :: m
    real(wp) :: x(m), y(m), rr, s
    integer :: i
    s = 0
    !$omp simd reduction(+:s)
    do i = 1, m
      s = s + x(i)*y(i)
    end do
    y = y - s*x
    rr = s
  end subroutine project

  subroutine panel(m, q, r, k0, k1)
    integer, intent(in) :: m, k0, k1
    real(wp) :: q(m,*), r(:,:), s
    integer :: i, j, k
    do k = k0, k1
      s = 0
      !$omp simd reduction(+:s)
      do i = 1, m
        s = s + q(i,k)**2
      end do
      s = sqrt(s)
      r(k,k) = s
      q(:,k) = q(:,k) / s
      do j = k + 1, k1
        call project(m, q(1,k), q(1,j), r(k,j))
      end do
    end do
  end subroutine panel

  subroutine group(m, n, q, r, k0, k1, j)
    integer, intent(in) :: m, n, k0, k1, j
    real(wp) :: q(m,*), r(:,:), s(4), t(4)
    integer :: k, l
    if (j + 3 > n) then
      do l = j, n
        do k = k0, k1
          call project(m, q(1,k), q(1,l), r(k,l))
        end do
      end do
      return
    end if
    s = 0
    call sweep(m, q(1,k0), q(1,k0), q(1,j), q(1,j+1), q(1,j+2), q(1,j+3), s, t)
    do k = k0, k1
      s = t
      r(k,j:j+3) = s
      call sweep(m, q(1,k), q(1,min(k+1,k1)), q(1,j), q(1,j+1), q(1,j+2), q(1,j+3), s, t)
    end do
  end subroutine group

  ! update by x fused with the dot products with the next vector z
  subroutine sweep(m, x, z, y1, y2, y3, y4, s, t)
    integer, intent(in) :: m
    real(wp), intent(in) :: x(m), z(m), s(4)
    real(wp) :: y1(m), y2(m), y3(m), y4(m), t(4), t1, t2, t3, t4, v1, v2, v3, v4
    integer :: i
    t1 = 0; t2 = 0; t3 = 0; t4 = 0
    !$omp simd reduction(+:t1,t2,t3,t4) simdlen(8)
    do i = 1, m
      v1 = y1(i) - s(1)*x(i); t1 = t1 + v1*z(i)
      v2 = y2(i) - s(2)*x(i); t2 = t2 + v2*z(i)
      v3 = y3(i) - s(3)*x(i); t3 = t3 + v3*z(i)
      v4 = y4(i) - s(4)*x(i); t4 = t4 + v4*z(i)
      y1(i) = v1
      y2(i) = v2
      y3(i) = v3
      y4(i) = v4
    end do
    t = [t1, t2, t3, t4]
  end subroutine sweep
end module orthog

program gramqr
  use orthog
  implicit none
  real(wp), allocatable :: snap(:,:), r(:,:)
  real(wp) :: trace
  integer :: m, n, i, j

  m = 2400
  n = 800
  allocate(snap(m,n), r(n,n))
  !$omp parallel do private(i)
  do j = 1, n
    do i = 1, m
      snap(i,j) = real(mod(i*(j + 3) + 7*j*j, 1009), wp) / 1009.0_wp - 0.4_wp
    end do
    snap(3*j,j) = snap(3*j,j) + 25.0_wp
  end do

  call mgs(snap, r)

  trace = 0.0_wp
  do j = 1, n
    trace = trace + r(j,j)
  end do
  print '(3es22.13)', trace, sum(abs(r)), sum(abs(snap))
end program gramqr
