! Creep response to many load histories: a Volterra equation solved by forward substitution.
module hereditary
  implicit none
  integer, parameter :: dp = selected_real_kind(14)
contains
  subroutine forward(w, x)
    real(dp), intent(in) :: w(:,:)      ! w(k,i): weight of time k in equation i
    real(dp), intent(inout) :: x(:,:)
    real(dp) :: s
    integer :: i, k, load
    do load = 1, size(x, 2)
      do i = 1, size(x, 1)
        s = x(i,load)
        do k = 1, i - 1
          s = s - w(k,i)*x(k,load)
        end do
        x(i,load) = s/w(i,i)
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
  do i = 1, nt
    do k = 1, i - 1
      w(k,i) = h*(1 + 0.5_dp*k*h)/(0.3_dp + (i - k)*h)
    end do
    w(i,i) = 1 + i*h
    w(i+1:,i) = 0
  end do
  do k = 1, nload
    do i = 1, nt
      t = i*h
      x(i,k) = 1 + t*(mod(k, 17) + 1)/(1 + 0.01_dp*k*t*t)
    end do
  end do
  call forward(w, x)
  print '(3es20.11)', sum(x), sum(x(nt,:)), x(nt/2,nload/3)
end program volterra
