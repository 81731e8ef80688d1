! A pure callback reaches a function whose result has a deferred length.
module words
  implicit none
  abstract interface
    pure integer function measure(i)
      integer, intent(in) :: i
    end function
  end interface
contains
  pure function word(i) result(text)
    integer, intent(in) :: i
    character(:), allocatable :: text
    text = repeat('x', mod(i, 9))
  end function
  pure integer function letters(i)
    integer, intent(in) :: i
    letters = len(word(i))
  end function
  pure integer function through(f, i)
    procedure(measure) :: f
    integer, intent(in) :: i
    through = f(i)
  end function
  subroutine tabulate(f, a)
    procedure(measure) :: f
    integer, intent(out) :: a(:)
    integer :: i
    ! expect: serial
    do i = 1, 300
      a(i) = f(i)
    end do
    ! expect: serial
    do i = 1, 300
      a(i) = a(i) + through(f, i)
    end do
  end subroutine
end module
program callback_length
  use words
  integer :: a(300)
  call tabulate(letters, a)
  print *, sum(a)
end program
