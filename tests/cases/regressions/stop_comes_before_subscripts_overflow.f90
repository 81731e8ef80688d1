! The STOP ends the loop long before its bound, at which the subscripts would overflow.
subroutine sweep(m, n, most, a)
  real(8) :: a(m, n)
  do i = 1, most
    if (a(4*i, 1) < 0) stop
    do j = 2, n
      a(4*i, j) = a(4*i, j) + a(4*i, j-1)/2
    end do
  end do
end
real(8) :: a(400, 100) = 1
none = command_argument_count()
a(200, 1) = -1
print *, sum(a)
call sweep(400 - none, 100 - none, 2**30 - none, a)
end
