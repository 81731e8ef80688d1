! A callee's short array that gets one constant is no scalar: its assignment stays when the calls are fused.
subroutine lift(n, k, a, b)
  integer :: n, k, i, a(n, 3), b(n), weights(0:8), table(0:7, 0:20)
  table = 8
  weights = 79
  do i = n, 1, -1
    a(i, k) = mod(a(i, k) + b(i) + weights(mod(i, 9)) + table(mod(i, 8), k), 1024)
  end do
end subroutine

subroutine blend(n, shift, b)
  integer :: n, shift, i, b(n), work(0:40)
  work = 77
  do concurrent (i = 1:n)
    work(i) = shift
  end do
  do i = n - 1, 1, -1
    b(i) = mod(b(i + 1) + b(i) + work(i - 1), 1024)
  end do
end subroutine

program filled
  integer :: a(40, 3), b(40), shifts(3), n, step
  n = 40 - command_argument_count()
  a = 1; b = 2; shifts = [4, 5, 6]
  do step = 1, 3
    call blend(n, shifts(step), b)
    call lift(n, step, a, b)
  end do
  print *, sum(a), sum(b)
end program
