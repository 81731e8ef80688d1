! The step comes from huge, so the span of a loop of one iteration overflows.
program step_near_huge
  implicit none
  print *, trips(0, 1, huge(0)), trips(1, 0, -huge(0)), trips(0, 1, -huge(0)), trips(0, 17, 3)
contains
  integer function trips(from, to, step)
    integer, intent(in) :: from, to, step
    integer :: i
    trips = 0
    do i = from, to, step
      trips = trips + 1
    end do
    trips = trips + 1000*mod(i, 1000)
  end function trips
end program step_near_huge
