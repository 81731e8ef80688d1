! The loop reaches `weight` only through a statement function and an operator, and regions must still not nest.
module weights
  interface operator(.weight.)
    module procedure weight
  end interface
contains
  integer function weight(k)
    integer, intent(in) :: k
    integer :: i
    weight = 0
    do i = 1, 100000
      weight = weight + mod(i*k, 7)
    end do
  end function
end module
program operator_in_a_statement_function
  use weights
  integer :: a(400), i, j, k, weighed
  weighed(k) = .weight. k
  ! level: threaded
  do j = 1, 400
    a(j) = weighed(j)
    do i = 1, 2000
      a(j) = mod(17*a(j) + i, 1009)
    end do
  end do
  print *, sum(a)
end program
