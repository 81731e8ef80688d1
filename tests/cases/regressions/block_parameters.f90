program block_parameters
  integer :: a(200)
  a = [(i, i = 1, 200)]
  x = 1.5
  ! expect: serial
  do i = 1, 100
    block
      real, parameter :: c = 1.0
      k = int(c*x)
    end block
    block
      real, parameter :: c = 30.0
      m = int(c*x)
    end block
    a(i+k) = a(i+m) + 1
  end do
  print *, sum(a)
end program
