! Every assertion here may be true, and must be accepted.
subroutine ranges(n, m, k, u, v, start, c)
  real :: u(*), v(m, *)
  integer :: start(*)
  logical :: c(n)
  u(1) = 0
  !$telaio independent(u)
  do j = 1, n
    u(j + k) = u(j)
  end do
  !$telaio independent(u)
  do j = 1, n
    u(j + 100) = u(j)
  end do
  !$telaio independent(v)
  do j = 1, n
    v(:, j + 3) = v(:, j)
  end do
  !$telaio independent(u)
  do j = 1, n
    do i = start(j), start(j+1) - 1
      u(i) = j
    end do
  end do
  !$telaio independent(u)
  do j = 1, n
    u(start(j):start(j+1)-1) = j
  end do
  !$telaio independent(u)
  do j = 1, n
    if (c(j)) u(1) = j
  end do
  !$telaio independent(u)
  do j = 1, n
    if (.not. c(j)) cycle
    u(1:m) = j
  end do
  !$telaio independent(u)
  do j = 1, n
    do i = 1, start(j)
      u(1) = j
    end do
  end do
  !$telaio independent(u)
  do j = 1, n
    where (v(:, j) > 0) u(1:m) = j
  end do
  !$telaio independent(u)
  do j = 1, 1
    u(1:m) = j
  end do
  !$telaio independent(u)
  do j = 1, n, 2
    u(j) = u(j + 1)
  end do
  !$telaio independent(u)
  do j = 1, n
    call maybe_clear(m, u, c(j))
  end do
  !$telaio independent(u)
  do j = 1, n
    call clear_one(u, start(j))
  end do
end subroutine
subroutine maybe_clear(m, u, wanted)
  real :: u(m)
  logical :: wanted
  if (.not. wanted) return
  u = 0
end subroutine
subroutine clear_one(u, k)
  real :: u(*)
  u(k) = 0
end subroutine
subroutine work_space(n, m, k, v, w, c)
  real :: v(m, n), w(m)
  real, allocatable :: z(:)
  logical :: c(n)
  allocate(z(m))
  !$telaio private(w)
  do j = 1, n
    w(1:k) = j
    v(:, j) = w
  end do
  w = 0
  print *, w
  !$telaio private(w)
  do j = 1, n
    do i = 1, m
      v(i, j) = sum(w(1:i-1))
      w(i) = j
    end do
  end do
  !$telaio private(w)
  do j = 1, n
    do i = 1, m
      do l = 1, i - 1
        v(i, j) = v(i, j) + w(l)
      end do
      w(i) = j
    end do
  end do
  !$telaio private(w)
  do j = 1, n
    w(1) = 0
    do i = 2, m
      w(i) = w(i-1) + j
    end do
    v(1, j) = w(m)
  end do
  !$telaio private(w)
  do j = 1, n
    call fill_and_use(m, w, v(1, j))
  end do
  !$telaio private(z)
  do j = 1, n
    v(1, j) = size(z)
    z = v(:, j)
    v(:, j) = z(m:1:-1)
  end do
  print *, size(z)
  deallocate(z)
  !$telaio private(w)
  do j = 1, n
    do i = j, 0
      v(1, j) = w(1)
    end do
    w(1) = j
  end do
  !$telaio private(t)
  do j = 1, n
    if (c(j)) t = j
    v(1, j) = t
  end do
  if (k < 0) print *, t
  !$telaio private(w)
  do j = 1, n
    w(1:2) = j
    v(1, j) = w(1)*w(2)
  end do
  print *, w(3)
end subroutine
subroutine fill_and_use(m, w, r)
  real :: w(m)
  w = r
  r = sum(w)
end subroutine
subroutine throughout(n, steps, a, k)
  !$telaio independent(a)
  real :: a(n)
  integer :: k(n), step, steps
  do step = 1, steps
    do i = 1, n
      a(k(i)) = step
    end do
    print *, a
  end do
end subroutine
subroutine permutations(n, a, m)
  real :: a(*)
  integer :: k(n)
  integer, parameter :: fixed(4) = [4, 2, 1, 3]
  k = 0
  do i = 1, n
    k(i) = n + 1 - i
  end do
  !$telaio permutation(k)
  do i = 1, n
    a(k(i)) = i
  end do
  do i = 1, n
    k(i) = mod(i, 100) + 1
  end do
  !$telaio permutation(k)
  do i = 1, n
    a(k(i)) = i
  end do
  k = 0
  do it = 1, 5
    if (it > 1) then
      !$telaio permutation(k)
      do i = 1, n
        a(k(i)) = i
      end do
    end if
    k = [(i, i = 1, n)]
  end do
  do i = 1, n
    m = m + 1
    k(i) = m
  end do
  !$telaio permutation(k)
  do i = 1, n
    a(k(i)) = i
  end do
  !$telaio permutation(fixed)
  do i = 1, 4
    a(fixed(i)) = i
  end do
end subroutine
subroutine pure_calls(n, a)
  real :: a(n)
  m = 5
  !$telaio pure(checked), pure(digits_of), pure(with_helper)
  do i = 1, n
    call checked(a(i))
    a(i) = digits_of(i) + with_helper(i)
  end do
  !$telaio assume(m < 0 .or. n > 9)
  a(1) = 0
end subroutine
subroutine checked(x)
  if (x < 0) stop 'negative'
  x = sqrt(x)
end subroutine
function digits_of(i)
  character(12) :: text
  write (text, '(i0)') i
  digits_of = len_trim(text)
end function
function with_helper(i)
  k = i
  call double
  with_helper = k
contains
  subroutine double
    k = 2*k
  end subroutine
end function
subroutine compensated(n, x, s, any_negative)
  real :: x(n), s, c, y, t
  logical :: any_negative
  c = 0
  !$telaio reduction(+:s, c), reduction(.or.:any_negative)
  do i = 1, n
    y = x(i) + c
    t = s + y
    c = y - (t - s)
    s = t
    if (.not. any_negative) any_negative = x(i) < 0
  end do
  s = s + c
end subroutine
