! The array that the threads merge their copies into stays allocated when it is empty.
program merged_array_of_negative_extent
  real :: h(0:3)
  h = 0
  call bin(h, command_argument_count() - 5, 0)
  call bin(h, 3, 40)
  print *, h
contains
  subroutine bin(h, top, n)
    integer :: top
    real :: h(0:top)
    ! expect: parallel
    do i = 1, n
      h(mod(i, 4)) = h(mod(i, 4)) + i
    end do
  end subroutine
end program
