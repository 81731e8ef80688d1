! Nests on pointer arguments are reordered and tiled only where a test has shown the arrays to be apart.
module nests
  implicit none
contains
  subroutine by_rows(p, q, n)
    integer, pointer :: p(:,:), q(:,:)
    integer :: n, i, j
    ! expect: serial
    do i = 2, n
      do j = 1, n - 1
        p(i,j) = q(i-1,j+1) + j
      end do
    end do
  end subroutine
  subroutine multiply(c, a, b, n)
    real(8), pointer :: c(:,:), a(:,:), b(:,:)
    integer :: n, i, j, k
    ! expect: serial
    do j = 1, n
      do k = 1, n
        do i = 1, n
          c(i,j) = min(c(i,j) + a(i,k)*b(k,j), 1d6)
        end do
      end do
    end do
  end subroutine
end module
program rewritten_when_apart
  use nests
  implicit none
  integer, pointer :: p(:,:), q(:,:)
  real(8), pointer :: a(:,:), b(:,:), c(:,:)
  allocate(p(40,40), q(40,40), source=1)
  call by_rows(p, q, 40); print *, sum(p)
  q => p
  call by_rows(p, q, 40); print *, sum(p)
  allocate(a(40,40), b(40,40), c(40,40), source=1d0)
  call multiply(c, a, b, 40); print *, int(sum(c))
  c => a
  call multiply(c, a, b, 4); print *, int(sum(c))
end program
