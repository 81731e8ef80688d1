! Model-written. The edges of a dummy array are the interior of an earlier call if its leading dimension changes.
subroutine step(u, v, ld)
  implicit none
  integer :: ld, i, j
  real(8) :: u(40, 40), v(ld, 40)
  do j = 2, 39
    do i = 2, 39
      v(i, j) = (u(i, j - 1) + u(i - 1, j + 1))/2 + j
    end do
  end do
  do j = 1, 40
    do i = 1, 40
      u(i, j) = v(i, j)
    end do
  end do
end subroutine

program main
  implicit none
  real(8) :: u(40, 40), v(2000)
  integer :: t
  u = 1
  v = 0
  do t = 1, 4
    call step(u, v, 40 + t)
  end do
  print *, sum(u)
end program
