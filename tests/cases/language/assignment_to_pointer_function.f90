! A function that gives a pointer may stand on the left of an assignment.
module m
  integer, target :: store(10) = 0
contains
  function slot(i)
    integer, pointer :: slot
    integer :: i
    slot => store(i)
  end function
end module
program p
  use m
  implicit none
  integer :: i
  do i = 1, 10
    slot(i) = i
  end do
  print *, sum(store)
end program
