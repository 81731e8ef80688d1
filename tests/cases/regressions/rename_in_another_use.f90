! A rename in one USE takes the name from every USE of that module, so t is the host's in show.
module settings
  integer :: t = 5
end module
program p
  implicit none
  integer :: i, t, a(1000)
  ! expect: parallel
  do i = 1, 1000
    t = mod(i, 7)
    a(i) = t*t
  end do
  call show
contains
  subroutine show
    use settings
    use settings, only: other => t
    print *, t, other, sum(a)
  end subroutine
end program
