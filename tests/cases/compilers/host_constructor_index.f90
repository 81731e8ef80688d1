! The k of triangle may be the host's k, so its calls stay in order.
program host_constructor_index
  integer :: a(20000), r(20000)
  a = [(mod(k, 50) + 200, k=1, 20000)]
  ! expect: serial
  do i = 1, 20000
    r(i) = triangle(a(i))
  end do
  print *, sum(r)
contains
  integer function triangle(m)
    triangle = 0
    do k = 1, m
      triangle = triangle + k
    end do
  end function
end program
