! Each "! offer:" line gives the assertions that explain must offer for the loop below it, and no others.
subroutine results(n, m, order, w, x, u, v)
  integer :: order(n), w(n), x(n)
  real :: u(m), v(m, n)
  ! offer: permutation(order)
  do j = 1, n
    x(order(j)) = w(j)
  end do
  ! offer:
  do j = 1, n - 1
    x(j) = x(j) + 2*x(j+1)
  end do
  ! offer:
  do j = 1, n
    u = 2*u + v(:, j)
  end do
  ! offer:
  do j = 1, n
    if (w(j) > 0) u(1:m) = 2*u(1:m) + v(:, j)
  end do
  ! offer:
  do j = 1, n
    s = 2*s + w(j)
  end do
  ! offer:
  do j = 1, n
    if (w(j) > 0) last = j
  end do
  ! offer:
  do j = 1, n
    x(order(j)) = w(j)
    s = 2*s + w(j)
  end do
  ! offer:
  do j = 2, n
    x(order(j)) = x(order(j-1))
  end do
  print *, s, last
end subroutine
subroutine index_arrays(n, k, start, order, x, y)
  integer :: start(*), order(n), same(n)
  real :: x(*), y(*)
  ! offer: independent(x)
  do j = 1, n
    do i = start(j), start(j+1) - 1
      x(i) = j
    end do
  end do
  ! offer: permutation(order)
  do j = 1, n
    x(order(j)) = j
    y(order(j)) = y(order(j)) + 1
  end do
  ! offer: independent(x)
  do j = 1, n
    x(order(j)) = x(start(j))
  end do
  same = 1
  ! offer:
  do j = 1, n
    x(same(j)) = j
  end do
  ! offer: assume(k /= 0)
  do j = 1, n
    y(j*k) = j
  end do
end subroutine
subroutine work_space(n, m, k, c, order, v, w)
  integer :: order(n), c(n)
  real :: v(m, *), w(m)
  ! offer: private(t)
  do j = 1, n
    if (c(j) > 0) t = j
    if (order(j) > 5) v(1, j) = t
  end do
  ! offer: private(w) permutation(order)
  do j = 1, n
    do i = 1, m
      w(order(i)) = j
    end do
    v(:, order(j)) = w
  end do
  ! offer:
  do j = 1, n
    if (c(j) > 0) r = j
    if (c(j) > 5) v(1, j) = r
  end do
  v(1, 1) = r
end subroutine
subroutine calls(n, order, x)
  integer :: order(n)
  real :: x(n)
  ! offer: pure(f) pure(g) permutation(order)
  do j = 1, n
    x(order(j)) = f(j) + g(j)
  end do
  ! offer:
  do j = 2, n
    x(j) = f(j) + x(j-1)
  end do
  ! offer:
  do j = 1, n
    call progress(j)
  end do
  ! offer: stop_is_failure
  do j = 1, n
    call checked(x(j))
  end do
  ! offer:
  do j = 1, n
    call logged(x(j))
  end do
end subroutine
subroutine checked(x)
  if (x < 0) stop 'negative'
  x = sqrt(x)
end subroutine
subroutine logged(x)
  x = 2*x
  print *, x
end subroutine
module running_sums
contains
  real function added(s, x)
    real :: s, x
    added = s + x*x
  end function
  real function damped(s, x)
    real :: s, x
    damped = 0.5*s + x
  end function
  subroutine handed_on(n, x, y, s, top)
    real :: x(n), y(n), s, t, top
    ! offer: reduction(+:s)
    do i = 1, n
      s = added(s, x(i))
    end do
    ! offer: reduction(max:top)
    do i = 1, n
      t = max(top, x(i))
      top = max(t, y(i))
    end do
    ! offer:
    do i = 1, n
      s = damped(s, x(i))
    end do
    ! offer:
    do i = 1, n
      t = s + x(i)
      y(i) = t
      s = t
    end do
    ! offer:
    do i = 1, n
      t = s + x(i)
      s = t + s
    end do
  end subroutine
  integer function unless_zero(s, x)
    integer :: s, x
    unless_zero = 0
    if (x /= 0) unless_zero = s + x
  end function
  subroutine tell(x)
    integer :: x
    if (x > 0) then
      print *, 'up'
    else
      print *, 'down'
    end if
    x = 0
  end subroutine
  subroutine rotate(v)
    integer :: v(5)
    v = cshift(v, 1)
  end subroutine
  subroutine carried(a, n, s)
    integer :: n, a(n), s, k, w(10), half(n)
    ! offer:
    do k = 1, n
      s = unless_zero(s, a(k))
    end do
    ! offer:
    do k = 1, n
      call tell(a(k))
    end do
    ! offer:
    do k = 1, n
      call rotate(w(1:10:2))
      a(k) = w(1)
    end do
    ! offer:
    do k = 1, n
      where (w > a(k)) w = a(k)
      a(k) = w(1)
    end do
    half = [(k/2 + 1, k = 1, n)]
    ! offer:
    do k = 1, n
      a(half(k)) = k
    end do
  end subroutine
  subroutine add_plane(u, v, n)
    integer :: n, u(n,n), v(n,n)
    u = u + v
  end subroutine
  subroutine planes(u, a, order, n)
    integer :: n, u(n,n,n), a(n), order(n,n), k, i
    ! offer:
    do k = 2, n
      call add_plane(u(:,k,:), u(:,k-1,:), n)
    end do
    ! offer:
    do k = 2, n
      u(:,:,k) = cshift(u(:,:,k-1), 1)
    end do
    ! offer:
    do k = 2, n
      u(1:n:2,1,k) = u(1:n:2,1,k-1)
    end do
    ! offer:
    do k = 2, n
      forall (i = 1:n) u(i,1,k) = u(i,1,k-1)
    end do
    ! offer:
    do k = 2, n
      i = 1
      do while (i < n)
        u(i,1,k) = u(i,1,k-1)
        i = 2*i
      end do
    end do
    ! offer:
    do k = 2, n
      if (a(k-1) > 0 .and. n > 9) a(k) = 1
    end do
    ! offer:
    do k = 2, n
      a(k/2) = k
    end do
    ! offer: independent(u)
    do k = 1, n
      u(:,order(1,k),1) = cshift(u(:,order(1,k),1), 1)
    end do
    ! offer:
    do k = 1, n
      a(k) = sum([(a(i), i = 1, k)])
    end do
    ! offer:
    do k = 2, n
      a(k) = sum([(a(k-i)/i, i = 1, k - 1)])
    end do
    ! offer:
    do k = 2, n
      forall (i = k:n) a(i) = k*a(i) + 1
    end do
    ! offer:
    do k = 2, n
      do concurrent (i = k:n)
        a(i) = k*a(i) + 1
      end do
    end do
    ! offer:
    do k = 1, n
      order(1,k) = 1
      a(order(1,k)) = k
    end do
    ! offer:
    do k = 1, n
      order(1,k) = k/2 + 1
      i = order(1,k)
      a(i) = k
    end do
  end subroutine
end module

subroutine looked_up(a, b, k, p, q)
  real :: a(200), b(100)
  real, pointer :: p(:), q(:)
  integer :: k(200)
  ! offer:
  do i = 1, 100
    a(k(i)) = a(k(1)) + 1
  end do
  ! offer:
  do i = 1, 100
    a(k(i)) = sum(a)
  end do
  ! offer:
  do i = 1, 100
    ! offer: permutation(k)
    do j = 1, 100
      a(k(i+j)) = b(j)*i
    end do
  end do
  ! offer:
  do i = 1, 100
    a(max(1, min(k(i), 5))) = b(i)
  end do
  ! offer:
  do i = 1, 100
    a(int(0.5*i) + 1) = b(i)
  end do
  q => p
  ! offer:
  do i = 1, 100
    p(i+1) = q(i)
  end do
end subroutine
