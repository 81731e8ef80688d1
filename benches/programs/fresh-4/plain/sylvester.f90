! Cross Gramian of a linear control system: the Sylvester equation A X + X B = C with
! A and B already upper triangular, solved by substitution as in Bartels and Stewart.
program gramian
  implicit none
  integer, parameter :: m = 870, n = 790
  double precision, allocatable :: a(:,:), b(:,:), x(:,:)
  double precision :: chk, trace
  integer :: i, j
  allocate (a(m,m), b(n,n), x(m,n))
  call triangle(m, a, 3)
  call triangle(n, b, 5)
  do j = 1, n
    do i = 1, m
      x(i,j) = -(1 + mod(7*i + 13*j + i*j, 43)/43d0)
    end do
  end do
  call trsylv(m, n, a, b, x)
  chk = 0
  trace = 0
  do j = 1, n
    do i = 1, m
      chk = chk + x(i,j)**2*(1 + mod(3*i + 5*j, 19))
    end do
    if (j <= m) trace = trace + x(j,j)
  end do
  print '(ES20.12)', chk, trace
end program gramian

! A stable upper triangular matrix.
subroutine triangle(n, t, seed)
  implicit none
  integer :: n, seed, i, j
  double precision :: t(n,n)
  do j = 1, n
    do i = 1, j - 1
      t(i,j) = (mod(seed*i + 11*j + i*j, 23) - 9)/(40d0 + 4*(j - i))
    end do
    t(j,j) = -2 - 0.25d0*mod(seed*j, 13)
    do i = j + 1, n
      t(i,j) = 0
    end do
  end do
end subroutine triangle

! The solution overwrites c.
subroutine trsylv(m, n, a, b, c)
  implicit none
  integer :: m, n, i, j, k
  double precision :: a(m,m), b(n,n), c(m,n), suma, sumb
  do j = 1, n
    do i = m, 1, -1
      suma = 0
      do k = i + 1, m
        suma = suma + a(i,k)*c(k,j)
      end do
      sumb = 0
      do k = 1, j - 1
        sumb = sumb + c(i,k)*b(k,j)
      end do
      c(i,j) = (c(i,j) - suma - sumb)/(a(i,i) + b(j,j))
    end do
  end do
end subroutine trsylv
