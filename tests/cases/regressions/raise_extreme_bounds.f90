! Loops that only compare their bounds, so that neither a limit nor a span may overflow.
subroutine down(a, first, last)
  integer :: a(*), first
  i = first
  do while (i > last)
    a(i) = a(i) + 1
    i = i - 1
  end do
  print *, i
end
subroutine up(a, last)
  integer :: a(*)
  i = 1
  do while (i < last)
    a(i) = a(i) + 10
    i = i + 1
  end do
  print *, i
end
subroutine at_least_once(a, first, last)
  integer :: a(*), first
  i = first
10 a(i) = a(i) + 100
  i = i - 1
  if (i > last) goto 10
  print *, i
end
subroutine between(a, first, last)
  integer :: a(*), first
  i = first
  do while (i <= last)
    a(i) = a(i) + 1000
    i = i + 1
  end do
  print *, i
end
subroutine strides(first, last)
  integer :: first
  k = 0
  i = first
  do while (i < last)
    k = k + 1
    i = i + 10000
  end do
  print *, k
end
program p
  integer :: a(20)
  a = 0
  least = -huge(0)
  call down(a, 10, huge(0))
  call down(a, 10, 3)
  call up(a, least - 1)
  call up(a, 8)
  call at_least_once(a, 10, huge(0))
  call at_least_once(a, 10, 5)
  call between(a, 1200000000, -1200000000)
  call between(a, 2, 15)
  call strides(-1500000000, 1500000000)
  call strides(1500000000, -1500000000)
  print *, a
end
