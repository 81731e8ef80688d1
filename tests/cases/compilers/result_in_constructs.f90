! A function's own name can stand in a clause within one construct, but not within two.
program result_in_constructs
  implicit none
  integer :: i
  print *, total([(i, i = 1, 300)])
contains
  integer function total(a)
    integer, intent(in) :: a(300)
    integer :: j
    total = 0
    block
      ! expect: parallel
      do j = 1, 300
        total = total + a(j)
      end do
      associate (weight => 2)
        ! expect: serial
        do j = 1, 300
          total = total + weight*a(j)
        end do
      end associate
    end block
  end function
end program
