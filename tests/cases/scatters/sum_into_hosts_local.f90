! A host's own variable is no constant, so threads may store their sums into it. Its dummy may be one.
program sum_into_hosts_local
  implicit none
  integer :: bins(8), n
  n = 300000
  bins = 0
  call sample()
  call outer([1, 2], n)
  print *, bins
contains
  subroutine sample()
    integer :: i, k
    ! expect: threaded
    do i = 1, n
      k = 1 + int(12*sin(1d0*i)**2)
      if (k <= 8) bins(k) = bins(k) + 1
    end do
  end subroutine
end program

subroutine outer(bins, n)
  implicit none
  integer :: bins(2), n
  call inner()
contains
  subroutine inner()
    integer :: i, k
    do i = 1, n
      k = 3 + int(12*sin(1d0*i)**2)
      if (k <= 2) bins(k) = bins(k) + 1
    end do
  end subroutine
end subroutine
