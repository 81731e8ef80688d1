! Calls of BLAS and LAPACK, with no source for them. numeric_library.f90 is what the test links in their place.
module fields
  implicit none
  integer, parameter :: n = 12, m = 40
  real(8) :: a(n,m), b(n,m), c(n,n,m), d(n,n,m), s(m)
end module

program numeric
  use fields
  implicit none
  real(8) :: w(n), flat(n*m), pair(2*n,m), ddot
  integer :: i, j, pivots(n), info, step
  character :: how
  a = reshape([(mod(7*i, 11), i = 1, n*m)], [n,m])
  c = reshape([(mod(5*i, 13), i = 1, n*n*m)], [n,n,m])
  b = 1; d = 0; flat = 1; pair = 1; w = 0
  step = 1 + command_argument_count()
  how = merge('N', 'T', step == 1)
  ! expect: parallel
  do j = 1, m
    call daxpy(n, 2d0, a(1,j), 1, b(1,j), 1)
  end do
  ! expect: parallel
  do j = 1, m
    call daxpy(n, 2d0, a(:,j), step, b(:,j), step)
  end do
  ! expect: parallel
  do i = 1, n
    call daxpy(m, 2d0, a(i,1), n, b(i,1), n)
  end do
  ! expect: parallel
  do j = 1, m
    call daxpy(n, 2d0, a(1,j), 1, flat(1 + (j-1)*n), 1)
  end do
  ! expect: parallel
  do j = 1, m
    call dcopy(n, a(1,j), 1, w, 1)
    s(j) = ddot(n, w, 1, b(1,j), 1)
  end do
  ! expect: parallel
  do j = 1, m
    call dgemv('N', n, n, 1d0, c(1,1,j), n, a(1,j), 1, 1d0, b(1,j), 1)
  end do
  ! expect: parallel
  do j = 1, m
    call dgetrf(n, n, d(1,1,j), n, pivots, info)
    s(j) = s(j) + pivots(n) + info
  end do
  ! One element too many.
  ! expect: serial
  do j = 1, m - 1
    call daxpy(n + 1, 2d0, b(1,j), 1, pair(1,j), 2)
  end do
  ! expect: serial
  do j = 1, m - 1
    call dcopy(n + 1, a(1,j), 1, b(1,j), 1)
  end do
  ! A negative increment covers the same elements as a positive one.
  ! expect: serial
  do j = 1, m - 1
    call dcopy(n, a(1,j), 1, b(1,j), -2)
  end do
  ! expect: serial
  do j = 1, m - 1
    call dcopy(n, a(1,j), 1, b(1,j), -2*step)
  end do
  ! expect: serial
  do j = 2, m
    call daxpy(n, 0.5d0, b(1,j-1), 1, b(1,j), 1)
  end do
  ! Every other element of w comes from the iteration before.
  w = 0
  ! expect: serial
  do j = 1, m
    call dcopy(n/2, a(1,j), 1, w, 2)
    s(j) = s(j) + w(2)
    w(2) = j
  end do
  ! Transposed, the result has 2*n elements.
  ! expect: serial
  do j = 1, m - 1
    call dgemv('t', n, 2*n, 1d0, c(1,1,j), n, a(1,j), 1, 0.5d0, b(1,j), 1)
  end do
  ! expect: serial
  do j = 1, m - 1
    call dgemv(how, 2*n, n, 1d0, c(1,1,j), 2*n, a(1,j), 1, 0.5d0, b(1,j), 1)
  end do
  ! With another number of arguments it is not the library's.
  ! expect: serial
  do j = 1, m
    call dswap(s(j))
  end do
  print *, sum(b), sum(flat), sum(pair), sum(s), s(m)
end program
