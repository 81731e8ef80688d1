! Subscripts move with the outer loop through `from` and `to`, so it would make a worse innermost loop.
program offsets_from_outer_index
  implicit none
  integer, allocatable :: a(:,:), b(:,:)
  integer :: m, k
  m = 32 + command_argument_count()
  a = reshape([(mod(k, 17), k = 1, 8*m*m)], [m, 8*m])
  b = a
  call pass(a, b, m, 8*m, 2*m, 2)
  print *, sum(b), b(3, 5)
end program
subroutine pass(a, b, m, n, groups, width)
  implicit none
  integer :: m, n, groups, width, a(m,n), b(m,n), g, k, v, from, to
  do g = 0, groups - 1
    from = g*width
    to = 2*g*width
    do k = 1, width
      do v = 1, m
        b(v,to+k) = a(v,from+k) + a(v,from+k+n/2)
        b(v,to+k+width) = 3*(a(v,from+k) - a(v,from+k+n/2))
      end do
    end do
  end do
end subroutine
