! An implicit name in a host's constructor may be shared with its procedures.
program p
  integer :: a(200000), r(200000)
  a = [(mod(k, 50) + 200, k=1, 200000)]
  ! gfortran makes the k of tri the host's k.
  ! expect: serial
  do i = 1, 200000
    r(i) = tri(a(i))
  end do
  print *, sum(int(r, 8))
contains
  integer function tri(m)
    tri = 0
    do k = 1, m
      tri = tri + k
    end do
  end function
end program
