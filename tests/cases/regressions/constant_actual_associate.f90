! The constant reaches the reduction through an ASSOCIATE name, or through a statement function.
subroutine s(x, n, k)
  integer :: x(n)
  do i = 1, n
    if (x(i) < 0) k = k + 1
  end do
end
subroutine q(x, k)
  integer :: x(*)
  associate (z => k)
    call s(x, 100000, z)
  end associate
end
function negatives(x, n, k)
  integer :: x(n)
  do i = 1, n
    if (x(i) < 0) k = k + 1
  end do
  negatives = k
end
program p
  integer :: x(100000)
  among(n) = negatives(x, n, 0)
  x = 1
  call q(x, 0)
  print *, among(100000)
end
