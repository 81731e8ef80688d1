! Model-written. A temporary that rewriting removes is still needed where a type asks for its kind.
subroutine multiply(n, a, b, c)
  implicit none
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), c(n, n), t, u, v
  real(8), allocatable :: z(:)
  class(*), allocatable :: q
  do j = 1, n
    do k = 1, n
      t = b(k, j)
      u = t
      v = u
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*v
      end do
    end do
  end do
  allocate (real(kind(t)) :: z(2))
  z = [real(KIND(U)) :: 1, 2]
  q = 1d0
  select type (q)
  type is (real(kind(v)))
    c(1, 1) = z(2) + q
  end select
end subroutine

program main
  implicit none
  real(8) :: a(40, 40), b(40, 40), c(40, 40)
  a = 1; b = 2; c = 3
  call multiply(40 + command_argument_count(), a, b, c)
  print *, sum(c)
end program
