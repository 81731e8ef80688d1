! Scatter-adds into assumed-size arrays that stand in callees: atomic updates there, or a lock around the call.
program scatter_in_a_callee
  implicit none
  integer, parameter :: n = 400
  integer, allocatable :: sums(:), node(:)
  integer :: i
  allocate(sums(20 + command_argument_count()), node(n))
  node = [(1 + mod(7*i, 19), i = 1, n)]
  sums = 0
  call two_down(sums(1), node, n)
  print *, sums
  call locked(sums(1), node, n)
  print *, sums
  call many_times(sums(1), node, n)
  call greatest(sums(1), node, n)
  print *, sums
  call looks(sums(1), node, n)
  print *, sums
  call mixes(sums(1), node, n)
  print *, sums
  call passed_twice(sums(1), node, n)
  print *, sums
  call saved_callee(sums(1), node, n)
  print *, sums
end program

integer function heavy(c)
  implicit none
  integer :: c, k
  heavy = c
  do k = 1, 1500
    heavy = mod(heavy*31 + k, 1009)
  end do
end function

subroutine two_down(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c
  ! expect: threaded
  do c = 1, n
    call element(a, node, c)
    a(node(c)) = a(node(c)) - 1
  end do
end subroutine

subroutine element(a, node, c)
  implicit none
  integer :: a(*), node(*), c, heavy, v
  v = heavy(c)
  call add_pair(a(node(c)), v)
end subroutine

subroutine add_pair(a, v)
  implicit none
  integer :: a(2), v, k
  if (v > 500) a(1) = v + a(1)
  if (v < 100) go to 10
  a(1) = a(1) + 1
10 a(2) = a(2) + 3
  do 20 k = 1, 2
20 a(k) = a(k) - v/k
end subroutine

! many_times calls add_one too, and has no work to hide atomic updates.
subroutine locked(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: threaded
  do 10 c = 1, n
    v = heavy(c)
    if (v > 900) go to 10
    if (v > 500) call add_one(a, 1, v)
10 call add_one(a, node(c), v)
end subroutine

subroutine many_times(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c
  ! expect: serial
  do c = 1, n
    call add_one(a, node(c), c)
  end do
end subroutine

subroutine add_one(a, k, v)
  implicit none
  integer :: a(*), k, v
  a(k) = a(k) + v
end subroutine

subroutine greatest(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: threaded
  do c = 1, n
    v = 50*heavy(c)
    call keep_greatest(a, node(c), v)
  end do
end subroutine

subroutine keep_greatest(a, k, v)
  implicit none
  integer :: a(*), k, v
  if (v > a(k)) a(k) = v
end subroutine

subroutine looks(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: serial
  do c = 1, n
    v = heavy(c) + mod(a(1), 7)
    call add_one(a, node(c), v)
  end do
end subroutine

subroutine mixes(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: serial
  do c = 1, n
    v = heavy(c)
    call add_one(a, node(c), v)
    call keep_greatest(a, 1, 90*v)
  end do
end subroutine

subroutine passed_twice(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: serial
  do c = 1, n
    v = heavy(c)
    call add_scaled(a, node(c), v, a(20))
    call add_one(a, 20, 1)
  end do
end subroutine

subroutine add_scaled(a, k, v, scale)
  implicit none
  integer :: a(*), k, v, scale
  a(k) = a(k) + v*mod(scale, 3)
end subroutine

! A new scalar in add_saved would be one for all threads, so the call takes the lock.
subroutine saved_callee(a, node, n)
  implicit none
  integer :: a(*), node(*), n, c, heavy, v
  ! expect: threaded
  do c = 1, n
    v = heavy(c)
    call add_saved(a, node(c), v)
  end do
end subroutine

subroutine add_saved(a, k, v)
  implicit none
  integer :: a(*), k, v
  save
  a(k) = a(k) + 2*v
end subroutine
