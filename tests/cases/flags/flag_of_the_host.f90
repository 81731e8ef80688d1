! A host's flag, tested in one contained procedure for a loop in another.
program flag_of_the_host
  implicit none
  integer :: a(12) = 0, round
  logical :: chatty
  do round = 1, 3
    chatty = round == 2
    call sweep()
    call shadowed(.false.)
  end do
  print *, a
contains
  subroutine sweep()
    integer :: i
    ! expect: threaded
    do i = 1, 12
      a(i) = a(i) + square(i)
    end do
  end subroutine
  subroutine shadowed(chatty)
    logical :: chatty
    integer :: i
    ! expect: serial
    do i = 1, 12
      a(i) = a(i) + square(i)
    end do
  end subroutine
  integer function square(i)
    integer, intent(in) :: i
    if (chatty) print *, i
    square = i*i
  end function
end program
