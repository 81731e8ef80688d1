! Exits that depend only on data that the loop leaves alone. Each routine leaves at its first, a middle and no iteration.
module lists
  implicit none
  integer, parameter :: m = 40, n = 9
  integer :: a(m,n) = 1, list(n)
contains
  subroutine sentinel()
    integer :: j, i, g
    ! expect: threaded
    do j = 1, n
      g = list(j)
      if (g == 0) exit
      do i = 1, m
        a(i,j) = mod(a(i,j)*g + i, 1000)
      end do
    end do
    print *, j, g
  end subroutine
  subroutine returns_downwards(total, debug)
    integer :: total, j, i, k
    logical :: debug
    ! expect: threaded
    do j = n, 1, -2
      a(1,j) = a(1,j) + 1
      k = j - 1
      if (k == 0) cycle
      if (debug) print *, 'at', j
      if (list(k) <= 0) then
        print *, 'gives up at', j, total
        total = -total
        return
      end if
      do i = 1, m
        total = total + mod(a(i,j), list(k))
      end do
    end do
    total = total + 1
  end subroutine
  subroutine two_ways_out()
    integer :: j, i, round
    outer: do round = 1, 2
      ! expect: threaded
      inner: do j = 1, n
        if (j > round) then
          if (list(j) == 0) cycle outer
        else if (list(j) > 5) then
          go to 10
        end if
        do i = 1, m
          a(i,j) = mod(3*a(i,j) + round, 1000)
        end do
      end do inner
      print *, 'all', round
    end do outer
10  print *, round, j
  end subroutine
  subroutine loop_changes_the_list()
    integer :: j, i, marks(n + 1)
    marks = 1
    ! expect: serial
    do j = 1, n
      if (marks(j) == 0) exit
      do i = 1, m
        a(i,j) = a(i,j) + i
      end do
      marks(j) = list(j)
    end do
  end subroutine
  subroutine exit_on_a_result()
    integer :: j, i, t
    ! expect: serial
    do j = 1, n
      do i = 1, m
        a(i,j) = mod(a(i,j) + i*j, 1000)
      end do
      t = a(m,j)
      if (t > 700) exit
    end do
  end subroutine
  subroutine reads_the_value_before()
    integer :: j, i, g
    g = 7
    ! expect: serial
    do j = 1, n
      do i = 1, m
        a(i,j) = mod(a(i,j) + g*i, 1000)
      end do
      g = list(j)
      if (g == 0) exit
    end do
  end subroutine
end module
program exits_found_first
  use lists
  implicit none
  integer :: zero(4) = [1, 4, 8, 0], k, j, total
  do k = 1, 4
    list = [(j + k*k/3, j = 1, n)]
    if (zero(k) > 0) list(zero(k)) = 0
    total = 0
    call sentinel()
    call returns_downwards(total, k == 3)
    call two_ways_out()
    call loop_changes_the_list()
    call exit_on_a_result()
    call reads_the_value_before()
    print *, total, sum(a, 1)
  end do
end program
