! A PUBLIC statement alone can declare a module variable.
module tickets
  public counter
contains
  subroutine reset
    counter = 0
  end subroutine
  real function ticket()
    counter = counter + 1
    ticket = counter
  end function
end module
program p
  use tickets
  real :: r(200000)
  call reset
  ! expect: serial
  do i = 1, 200000
    r(i) = ticket()
  end do
  print *, r(1), r(100000), r(200000), sum(dble(r))
end program
