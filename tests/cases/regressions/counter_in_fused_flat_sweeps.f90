! Flattened sweeps are fused with the value of a running counter in its place.
subroutine sweeps(n, m, a, b, c)
  integer :: n, m, i, j, k
  real :: a(*), b(*), c(*)
  if (n < 1 .or. m < 1) return
  k = 0
  do j = 1, m
    do i = 1, n
      k = k + 1
      a(k) = b(i + (j - 1)*n)*2
    end do
  end do
  do j = 1, m
    do i = 1, n
      c(i + (j - 1)*n) = a(i + (j - 1)*n) + 1
    end do
  end do
end subroutine

subroutine counted_sweeps(n, m, a, b, c)
  integer :: n, m, i, j, k
  real :: a(*), b(*), c(*)
  if (n < 1 .or. m < 1) return
  k = 0
  do j = 1, m
    do i = 1, n
      k = k + 1
      a(k) = b(i + (j - 1)*n)*2
    end do
  end do
  do j = 1, m
    do i = 1, n
      c(i + (j - 1)*n) = a(i + (j - 1)*n) + 1
    end do
  end do
  print *, k
end subroutine

program counter_in_fused_flat_sweeps
  real :: a(900) = 0, b(900) = 1, c(900) = 0
  integer :: n
  n = 20 + command_argument_count()
  call sweeps(n, n + 1, a, b, c)
  print *, sum(a), sum(c)
  call counted_sweeps(n, n + 2, a, c, b)
  print *, sum(a), sum(b)
end program
