! gfortran makes the index of a module's DATA statement a variable that its procedures share.
module weights
  integer :: w(3)
  data (w(k), k = 1, 3) /1, 2, 3/
contains
  integer function f(n)
    f = 0
    do k = 1, n
      f = f + w(mod(k, 3) + 1)
    end do
  end function
end module
program module_data_index
  use weights
  integer :: a(300)
  ! expect: serial
  do i = 1, 300
    a(i) = f(i)
  end do
  print *, sum(a)
end program
