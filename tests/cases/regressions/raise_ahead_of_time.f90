! A DO statement must not evaluate a limit, or store an index, that the loop it replaces would not have.
subroutine guarded_limit(a, n, d)
  integer :: a(n, n), d
  do j = 1, n
    k = 1
10  a(k, j) = a(k, j) + 1
    if (d == 0) goto 20
    k = k + 1
    if (k <= n/d) goto 10
20  continue
  end do
end
subroutine no_trips(a, n, i)
  integer :: a(*)
  do while (i <= n)
    a(i) = 0
    i = i + 1
  end do
end
subroutine from_label(a, n, i)
  integer :: a(*)
10 if (i > n) goto 20
  a(i) = 5
  i = i + 1
  goto 10
20 continue
end
program p
  integer :: a(400, 400)
  a = 0
  call guarded_limit(a, 400, 2)
  call guarded_limit(a, 400, 0)
  i = 1
  call no_trips(a, 1000, i)
  call no_trips(a, 0, 1)
  call from_label(a, 2000, i)
  call from_label(a, 0, 1)
  print *, i, sum(a)
end
