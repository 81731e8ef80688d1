! Nests that are restructured, with indices of each kind. The output must hold no call that mixes kinds.
program indices_of_any_kind
  use iso_fortran_env, only: int16, int64
  implicit none
  real(8), allocatable :: a(:,:), b(:,:), c(:,:)
  integer(int64) :: i, j, k, n
  integer(int16) :: p, q, r, last
  integer :: m, step
  m = 37 + command_argument_count(); n = m; last = int(m, int16)
  allocate(a(n,n), b(n,n), c(n,n))
  do i = 1_int64, n
    do j = 1, m
      a(i,j) = mod(i + 3*j, 7_int64)
      b(i,j) = mod(i*j, 5_int64) + kind(i)
    end do
  end do
  c = 0
  do i = 1, n
    do j = 1, 37
      do k = 1, m
        c(i,j) = c(i,j) + a(i,k)*b(k,j)
      end do
    end do
  end do
  do p = 1, last
    do q = 1, last
      do r = 1, q
        c(p,q) = c(p,q) + a(p,r)*b(r,q) + mod(q, 3_int16) + kind(p)
      end do
    end do
  end do
  do step = 1, 9
    do j = 2, n - 1
      row: do i = 2, n - 1
        a(i,j) = 0.25d0*(a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do row
    end do
  end do
  print *, sum(a), sum(b), sum(c)
end program
