! The index and the bound of a DO WHILE may be read or changed under another name.
program p
  implicit none
  integer, parameter :: n = 300
  integer :: a(2*n), i, k, last, twin, seen, limit, limits(2), j
  integer, target :: at, bound
  integer, pointer :: alias
  equivalence (last, twin)
  seen(k) = k + i
  a = 0
  i = 1
  do while (i <= n)
    a(i) = seen(1)
    i = i + 1
  end do
  print *, sum(a), seen(0)
  i = 1
  do while (i <= n)
    a(i) = hosted()
    i = i + 1
  end do
  print *, sum(a), hosted()
  i = 1
  do while (i <= n)
    a(i) = 5
    call skip
    i = i + 1
  end do
  print *, sum(a), i
  i = 1; last = n
  do while (i <= last)
    a(i) = 6
    twin = n/2
    i = i + 1
  end do
  print *, sum(a), i
  at = 1; bound = n; alias => bound
  do while (at <= bound)
    a(at) = 7
    alias = n/3
    at = at + 1
  end do
  print *, sum(a), at
  at = 1; alias => at
  do while (at <= n)
    a(at) = alias
    at = at + 1
  end do
  print *, sum(a), alias
  i = 1; limit = n
  do while (i <= limit)
    a(i) = 8
    associate (other => limit)
      other = n/4
    end associate
    i = i + 1
  end do
  print *, sum(a), i
  j = 1
  do while (j <= n)
    associate (other => j)
      a(j) = other
    end associate
    j = j + 1
  end do
  print *, sum(a), j
  j = 1; limits = n
  do while (j <= limits(1) + size(a(:j)) - j*2)
    a(j) = 9
    j = j + 1
  end do
  print *, sum(a), j
contains
  integer function hosted()
    hosted = 2*i
  end function
  subroutine skip
    i = i + 1
  end subroutine
end program
