! Work space that the loop fills for a callee, and that a sweep walks from either end.
module space
  implicit none
  integer :: n, j
  real(8) :: given(50), edge(50), short(50), kept(50), scale
contains
  real(8) function total()
    total = sum(given(1:n))
  end function

  subroutine sweep(way, s)
    integer :: way, i, ii
    real(8) :: s
    edge(1:n) = s
    do ii = 1, n
      i = ii
      if (way < 0) i = n + 1 - ii
      s = s/2 + edge(i)*i
      edge(i) = s
    end do
  end subroutine

  subroutine overshoot(way, s)
    integer :: way, i, ii
    real(8) :: s
    short(1:n) = s
    do ii = 1, n
      i = ii
      if (way < 0) i = n + 2 - ii
      s = s/2 + short(i)*i
      short(i) = s
    end do
  end subroutine

  real(8) function first_kept()
    first_kept = 0
    do while (first_kept < kept(1))
      first_kept = kept(1)
    end do
  end function

  real(8) function scaled(x)
    real(8) :: x
    scaled = scale*x
  end function

  real(8) function at_index()
    at_index = j*j
  end function
end module

program filled
  use space
  implicit none
  real(8) :: a(40), b(40,9)
  integer :: i, k
  n = 20 + command_argument_count()
  short = 1
  ! expect: threaded
  do i = 1, 40
    given(1:n) = i
    a(i) = total()
  end do
  ! expect: threaded
  do i = 1, 40
    do k = 1, n
      given(k) = a(i) + k
    end do
    a(i) = sum(given(1:n))
  end do
  ! expect: threaded
  do i = 1, 40
    call sweep(mod(i, 3) - 1, a(i))
  end do
  ! expect: serial
  do i = 1, 40
    call overshoot(mod(i, 3) - 1, a(i))
  end do
  ! expect: serial
  do i = 1, 40
    kept(1) = a(i)
    a(i) = first_kept() + 1
  end do
  print *, first_kept()
  ! expect: threaded
  do i = 1, 40
    scale = i
    a(i) = scaled(a(i))
  end do
  do i = 1, 40
    do j = 1, 9
      b(i,j) = at_index() + i
    end do
  end do
  print *, a, b
end program
