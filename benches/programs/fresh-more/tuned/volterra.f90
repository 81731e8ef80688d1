! Creep response to many load histories: a Volterra equation solved by forward substitution.
module hereditary
  implicit none
  integer, parameter :: dp = selected_real_kind(14)
contains
  subroutine forward(w, x)
    real(dp), intent(in) :: w(:,:)      ! w(k,i): weight of time k in equation i
    real(dp), intent(inout) :: x(:,:)
    real(dp) :: p(32,size(x,1)), c1(32), c2(32), c3(32), c4(32)
    integer :: i, k, l, l0, n
    n = size(x, 1)                      ! a multiple of 4; size(x,2) one of 32
    !$omp parallel do private(p,c1,c2,c3,c4) schedule(dynamic)
    do l0 = 0, size(x, 2) - 32, 32
      do i = 1, n
        p(:,i) = x(i,l0+1:l0+32)
      end do
      do i = 1, n, 4
        c1 = p(:,i); c2 = p(:,i+1); c3 = p(:,i+2); c4 = p(:,i+3)
        do k = 1, i - 1
          !$omp simd
          do l = 1, 32
            c1(l) = c1(l) - w(k,i)*p(l,k)
            c2(l) = c2(l) - w(k,i+1)*p(l,k)
            c3(l) = c3(l) - w(k,i+2)*p(l,k)
            c4(l) = c4(l) - w(k,i+3)*p(l,k)
          end do
        end do
        p(:,i) = c1/w(i,i)
        p(:,i+1) = (c2 - w(i,i+1)*p(:,i))/w(i+1,i+1)
        p(:,i+2) = (c3 - w(i,i+2)*p(:,i) - w(i+1,i+2)*p(:,i+1))/w(i+2,i+2)
        p(:,i+3) = (c4 - w(i,i+3)*p(:,i) - w(i+1,i+3)*p(:,i+1) - w(i+2,i+3)*p(:,i+2))/w(i+3,i+3)
      end do
      do l = 1, 32
        x(:,l0+l) = p(l,:)
      end do
    end do
  end subroutine forward
end module hereditary

program volterra
  use hereditary
  implicit none
  real(dp), allocatable :: w(:,:), x(:,:)
  real(dp) :: h, t
  integer :: nt, nload, i, k
  nt = 1200
  nload = 960
  allocate(w(nt,nt), x(nt,nload))
  h = 1.0_dp/nt
  !$omp parallel do schedule(static,50)
  do i = 1, nt
    do k = 1, i - 1
      w(k,i) = h*(1 + 0.5_dp*k*h)/(0.3_dp + (i - k)*h)
    end do
    w(i,i) = 1 + i*h
    w(i+1:,i) = 0
  end do
  !$omp parallel do private(t)
  do k = 1, nload
    do i = 1, nt
      t = i*h
      x(i,k) = 1 + t*(mod(k, 17) + 1)/(1 + 0.01_dp*k*t*t)
    end do
  end do
  call forward(w, x)
  print '(3es20.11)', sum(x), sum(x(nt,:)), x(nt/2,nload/3)
end program volterra
