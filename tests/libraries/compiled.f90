! Loops that use the modules of compiled_library.f90.
module own
  implicit none
  integer, parameter :: n = 50
  real(8) :: hidden(n), ticks(n) = 0
contains
  subroutine fill()
    use toolbox
    integer :: i
    ! The module's own hidden is private, so this is the host's.
    ! expect: parallel
    do i = 1, n
      hidden(i) = sqrt(real(i, wp))
    end do
    ! Its ticks is a scalar, which hides the host's array.
    ! expect: serial
    do i = 1, n
      ticks = mod(3*ticks + i, 1000)
    end do
  end subroutine
end module

program compiled
  use own, only: n, hidden, fill
  use base, only: table
  use toolbox
  implicit none
  real(wp) :: a(n), b(n*width), t, both(100)
  real(wp), target :: shared(n+1)
  common /joint/ both
  type(body) :: bodies(n)
  type(view) :: views(n)
  type(tally) :: tallies(n), one
  integer :: i
  call fill()
  both = 1; left = 1; shared = 1
  ! expect: parallel
  do i = 1, n
    call halve(scaled(i) + scaled(hidden(i)), t)
    a(i) = t
  end do
  ! expect: parallel
  do i = 1, n
    b((i-1)*width + 1 : (i-1)*width + 8) = a(i)
  end do
  ! expect: parallel
  do i = 1, n
    bodies(i)%x = a(i)*bodies(i)%mass
  end do
  ! expect: parallel
  do i = 1, n - 1
    head(i) = tail(i+1) + alias(i)
  end do
  ! expect: serial
  do i = 1, n
    a(i) = erf(a(i))
  end do
  ! expect: serial
  do i = 1, n
    a(i) = .next. a(i)
  end do
  ! expect: serial
  do i = 1, n
    a(i) = a(i) + (i .eqv. 2)
  end do
  ! expect: serial
  do i = 1, n
    tallies(i) = one
  end do
  ! expect: serial
  do i = 1, n
    table(i+1) = alias(i) + 1
  end do
  ! expect: serial
  do i = 1, n - 1
    both(51+i) = tail(i) + 1
  end do
  ! expect: serial
  do i = 1, n
    right(i) = left(i) + 1
  end do
  aimed => shared(2:)
  ! expect: serial
  do i = 1, n
    aimed(i) = shared(i) + 1
  end do
  do i = 1, n
    views(i)%cell => shared(1)
  end do
  ! expect: serial
  do i = 1, n
    views(i)%cell = views(i)%cell/2 + i
  end do
  ! expect: serial
  do i = 1, n
    beacon = i
    a(i) = a(i) + beacon
  end do
  print *, sum(a), sum(b), sum(bodies%x), sum(both), sum(table), sum(right), sum(shared), tallies(n)%total, ticks
end program
