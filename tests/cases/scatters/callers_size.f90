! The place is as costly to find as the update, so the size comes from the callers, if they agree on it.
program callers_size
  implicit none
  integer :: a(2,8), b(16), c(20)
  a = 0
  b = 1
  c = 2
  call agreed(a, 100)
  call agreed(b, 50)
  call differing(b, 16)
  call differing(c, 20)
  print *, a, b, c
end program
subroutine agreed(bins, n)
  implicit none
  integer :: bins(2,0:*), n, i, k
  ! expect: threaded
  do i = 1, n
    k = mod(i*i, 8)
    bins(2,k) = max(bins(2,k), i)
  end do
end subroutine
subroutine differing(bins, n)
  implicit none
  integer :: bins(*), n, i, k
  ! expect: serial
  do i = 1, 100
    k = 1 + mod(i*i, n)
    bins(k) = bins(k) + i
  end do
end subroutine
