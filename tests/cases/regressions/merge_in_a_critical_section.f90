! The threads of the search merge their winners while the caller is in a critical section that has no name.
program merge_in_a_critical_section
  implicit none
  integer :: a(400), at, i
  a = [(mod(37*i, 401), i = 1, 400)]
  !$omp critical
  call search(a, 400, at)
  !$omp end critical
  print *, at
end program

subroutine search(a, n, at)
  implicit none
  integer :: n, a(n), at, best, k
  best = -1
  at = 0
  ! expect: parallel
  do k = 1, n
    if (a(k) > best) then
      best = a(k)
      at = k
    end if
  end do
end subroutine
