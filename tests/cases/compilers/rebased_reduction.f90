! Reductions into arrays that do not start at 1 reach every element.
program rebased_reduction
  implicit none
  integer :: h(0:9), low(-1:1, 2), bits(2:4), i, k
  integer(8), allocatable :: p(:)
  real(8) :: top(0:3)
  allocate (p(0:2))
  h = 1; low = 500; bits = 5; p = 3; top = 7
  ! expect: parallel
  do i = 1, 4000
    k = mod(i*i, 10)
    h(k) = h(k) + 1
    low(mod(i, 3) - 1, mod(i, 2) + 1) = min(low(mod(i, 3) - 1, mod(i, 2) + 1), abs(i - 3000))
    bits(mod(i, 3) + 2) = ieor(bits(mod(i, 3) + 2), i)
    p(mod(i, 3)) = p(mod(i, 3))*merge(2, 1, mod(i, 100) == 0)
    if (dble(k) > top(mod(i, 4))) top(mod(i, 4)) = dble(k)
  end do
  print *, h, low, bits, p, top, lbound(p)
end program
