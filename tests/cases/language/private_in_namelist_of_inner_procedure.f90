! A variable in the NAMELIST of an inner procedure cannot be private.
program p
  implicit none
  integer :: i, t, a(200000)
  do i = 1, 200000
    t = mod(i, 7)
    a(i) = t*t
  end do
  call show
contains
  subroutine show
    namelist /out/ t
    t = sum(a)
    write (*, out)
  end subroutine
end program
