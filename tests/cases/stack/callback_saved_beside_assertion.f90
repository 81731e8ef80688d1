! An assertion that brings no threads does not keep a callback from getting its SAVE.
module work
  implicit none
contains
  integer function heavy(k)
    integer, intent(in) :: k
    integer :: w(3000000)
    w = k
    heavy = sum(w)/3000000
  end function
  integer function total(f)
    procedure(heavy) :: f
    integer :: i
    total = 0
    !$telaio serial
    do i = 1, 3
      total = total + f(i)
    end do
  end function
end module
program callback
  use work
  implicit none
  print *, total(heavy)
end program
