! Every assertion here is provably false, and must be refused on its own line.
module state
  integer :: calls = 0, seen(10)
  real :: field(100)
contains
  subroutine count(x)
    real :: x
    calls = calls + 1
    x = x + 1
  end subroutine
  subroutine mark(k)
    seen(k) = 1
  end subroutine
  subroutine show(x)
    call print_it(x)
  end subroutine
  subroutine print_it(x)
    print *, x
  end subroutine
  subroutine damp(m)
    do i = 1, m
      field(i) = field(i)/2
    end do
  end subroutine
end module
subroutine whole_arrays(n, m, u, v, list)
  real :: u(m), v(m, n)
  integer :: list(5)
  !$telaio independent(u)
  do j = 1, n
    u = u + v(:, j)
  end do
  !$telaio independent(u)
  do j = 1, n
    u(2:m-1) = u(2:m-1) + v(2:m-1, j)
  end do
  !$telaio independent(u)
  do j = 1, n
    u(1:m:2) = j
  end do
  !$telaio independent(u)
  do j = 1, n
    u(list) = j
  end do
  !$telaio independent(v)
  do j = 2, n
    v(:, j) = v(:, j-1)
  end do
  !$telaio private(u)
  do j = 1, n
    u = u + v(:, j)
  end do
end subroutine
subroutine inner_loops(n, m, u, v, list)
  real :: u(m), v(m, n)
  integer :: list(m)
  !$telaio independent(u)
  do j = 1, n
    do i = 1, m
      u(list(i)) = v(i, j)
    end do
  end do
  !$telaio independent(v)
  do j = n - 1, 1, -1
    do i = 1, m
      v(i, j) = v(i, j+1)
    end do
  end do
  !$telaio independent(v)
  do j = 2, 50
    do i = 2, 50
      v(i, j) = v(i-1, j-1)
    end do
  end do
  !$telaio independent(u)
  do j = 1, n
    do i = max(1, j - m), j - 1
      u(j) = u(j) - u(i)
    end do
    u(j) = u(j)/2
  end do
  !$telaio private(u)
  do j = 1, n
    do i = 1, m
      u(i) = u(i)*v(i, j) + 1
    end do
  end do
  !$telaio private(s)
  do j = 1, n
    do i = 1, m
      s = 2*s + v(i, j)
    end do
    v(1, j) = s
  end do
  !$telaio private(u)
  do j = 1, n
    u(1:4) = j
    v(1, j) = sum(u(1:5))
  end do
  !$telaio independent(u)
  do concurrent (j = 1:n)
    u(1) = j
  end do
end subroutine
subroutine copy(m, from, to)
  real :: from(m), to(m)
  do i = 1, m
    to(i) = from(i)
  end do
end subroutine
subroutine in_callees(n, m, u, v)
  use state
  real :: u(m), v(m, n)
  !$telaio independent(u)
  do j = 1, n
    call copy(m, v(1, j), u)
  end do
  !$telaio independent(v)
  do j = 2, n
    call copy(m, v(1, j-1), v(1, j))
  end do
  !$telaio independent(field)
  do j = 1, n
    call damp(m)
  end do
  !$telaio private(u)
  do j = 1, n
    call copy(m, u, v(1, j))
    u = j
  end do
  !$telaio private(s)
  do j = 1, n
    call bump(s)
  end do
  field(1) = 0
end subroutine
subroutine bump(s)
  s = 2*s + 1
end subroutine
function scalars(n, a, k)
  real :: a(n), h(0:3)
  integer :: k(n)
  !$telaio independent(t)
  do i = 1, n
    t = a(i)
    a(i) = t*t
  end do
  !$telaio private(t)
  do i = 1, n
    t = a(i)
  end do
  print *, t
  !$telaio independent(h)
  do i = 1, 100
    h(k(i)) = i
  end do
  !$telaio independent(a)
  do i = 2, n
    a(k(i)) = a(k(i-1))
  end do
  !$telaio private(a)
  do i = 1, n - 1
    a(i) = a(i) + 2*a(i+1)
  end do
  !$telaio private(scalars)
  do i = 1, n
    scalars = a(i)
  end do
end function
subroutine throughout(n, u, v)
  !$telaio independent(u)
  real :: u(n), v(n)
  do j = 1, n
    u = u + v(j)
  end do
end subroutine
subroutine scatter(n, order, x)
  integer :: order(n), x(n)
  !$telaio private(x)
  do j = 1, n
    x(order(j)) = j
  end do
  do j = 1, n - 1
    x(j) = x(j) + 2*x(j+1)
  end do
end subroutine
subroutine prints_the_result(n, order, x)
  integer :: order(n), x(n)
  call scatter(n, order, x)
  print *, sum(x)
end subroutine
subroutine permutations(n, a)
  real :: a(*)
  integer :: k(n), big(100000)
  integer, parameter :: fixed(4) = [1, 2, 2, 3]
  k = 1
  !$telaio permutation(k)
  do i = 1, n
    a(k(i)) = i
  end do
  do i = 1, 100
    k(i) = i/2 + 1
  end do
  !$telaio permutation(k)
  do i = 1, 100
    a(k(i)) = i
  end do
  big = [(1 + mod(37*i, 50000), i = 1, 100000)]
  !$telaio permutation(big)
  do i = 1, 100000
    a(big(i)) = i
  end do
  !$telaio permutation(fixed)
  do i = 1, 4
    a(fixed(i)) = i
  end do
end subroutine
subroutine impure_calls(n, a)
  use state
  real :: a(n)
  m = 5
  !$telaio pure(count)
  do i = 1, n
    call count(a(i))
  end do
  !$telaio pure(mark)
  do i = 1, n
    call mark(i)
  end do
  !$telaio pure(show)
  do i = 1, n
    call show(a(i))
  end do
  !$telaio assume(m < 0 .or. m > 9)
  !$telaio assume(n > m .and. .not. (n > 2))
  a(1) = 0
end subroutine
subroutine no_reductions(n, x, y, s, found)
  real :: x(n), y(n), s
  logical :: found
  !$telaio reduction(+:found)
  do i = 1, n
    found = found .or. x(i) > 0
  end do
  !$telaio reduction(+:s)
  do i = 1, n
    s = s*x(i)
  end do
  !$telaio reduction(s)
  do i = 1, n
    s = 0.5*s + x(i)
  end do
  !$telaio reduction(+:s)
  do i = 1, n
    s = s + x(i)
    y(i) = s
  end do
  !$telaio reduction(max:s)
  do i = 1, n
    s = x(i)
  end do
end subroutine
