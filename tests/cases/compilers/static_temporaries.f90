! flags: -fno-automatic
! gfortran then keeps its own variables in static memory too, but for those of a RECURSIVE procedure.
program static_temporaries
  integer :: a(3000)
  ! expect: serial
  do i = 1, size(a)
    associate (z => i + 1)
      a(i) = z
    end associate
  end do
  ! expect: serial
  do i = 1, size(a)
    a(i) = a(i) + mod(i, 7)*mod(i, 7)
  end do
  ! expect: serial
  do i = 1, size(a)
    a(i) = a(i) + square(i)
  end do
  ! expect: parallel
  do i = 1, size(a)
    a(i) = a(i) + own_square(i) + mod(i, 7)
  end do
  print *, sum(a)
contains
  integer function square(k)
    square = mod(k, 5)*mod(k, 5)
  end function
  recursive integer function own_square(k)
    own_square = mod(k, 5)*mod(k, 5)
  end function
end program
