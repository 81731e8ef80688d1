! Model-written. At the sizes that the cost model assumes, these strides times these trips pass 64 bits.
subroutine spread_out(n, z)
  implicit none
  integer :: n, i, j, k
  real(8) :: z(n, n, n, n)
  do k = 1, n*n*n*n
    do j = 1, n*n*n*n
      do i = 1, n*n*n*n*n*n
        z(j, k, i*n*n*n*n*n, (i + k - 2)*n*n*n*n*n + j*n*n*n*n) = z(k, j, i, i*n*n*n*n*n*n) + 1
      end do
    end do
  end do
end subroutine

program main
  implicit none
  real(8) :: z(1) = 2
  call spread_out(1 + command_argument_count(), z)
  print *, z
end program
