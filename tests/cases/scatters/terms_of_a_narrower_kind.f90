! The terms are added in the kind of the array. Their own sum would overflow, or lose the smaller one.
subroutine tally(counts, sums, big, large, n)
  integer(8) :: counts(*)
  real(8) :: sums(*)
  integer :: n, big, i, k, q
  real :: large
  ! expect: threaded
  do i = 1, n
    q = i
    do k = 1, 200
      q = mod(q*17 + k, 1009)
    end do
    q = 1 + mod(q, 3)
    counts(q) = counts(q) + big + big
    sums(q) = sums(q) + large + 1.0
  end do
end subroutine
program main
  integer(8) :: counts(3) = 0
  real(8) :: sums(3) = 0
  call tally(counts, sums, 2000000000, 2.0**30, 50)
  print *, counts, sums
end program
