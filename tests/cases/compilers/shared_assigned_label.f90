! gfortran keeps an ASSIGNed label in a hidden variable, which a clause does not make private.
program shared_assigned_label
  integer :: a(300), i, k
  ! expect: serial
  do i = 1, 300
    k = 0
    assign 10 to k
    if (mod(i, 3) == 0) assign 20 to k
    a(i) = 0
    go to k, (10, 20)
10  a(i) = a(i) + 1
20  a(i) = a(i) + i
  end do
  print *, sum(a)
end program
