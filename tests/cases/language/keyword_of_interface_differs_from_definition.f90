! A keyword names a dummy of the interface, not of the definition.
subroutine advance(state, value)
  integer :: state, value
  state = mod(state*31 + 7, 10007)
  value = state
end subroutine
program p
  implicit none
  interface
    subroutine advance(seed, value)
      integer :: seed, value
    end subroutine
  end interface
  integer :: i, s, a(200000)
  s = 1
  ! expect: serial
  do i = 1, 200000
    call advance(seed=s, value=a(i))
  end do
  print *, sum(a), a(200000), s
end program
