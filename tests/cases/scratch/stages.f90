! The stages of a butterfly fill their work space by subscripts that double. With constant sizes that can be traced.
program stages
  implicit none
  integer :: a(16, 3, 10), b(12, 10), k
  a = reshape([(mod(7*k, 23), k = 1, 480)], shape(a))
  b = reshape([(mod(5*k, 19), k = 1, 120)], shape(b))
  call whole(a, 16, 3, 10)
  call short(b, 12, 10)
  call halves(b, 12, 10)
  call through_a_host(b, 12, 10)
  print *, a, b
end program
integer function levels(n)
  integer, intent(in) :: n
  levels = 0
  do while (2**(levels + 1) <= n)
    levels = levels + 1
  end do
end function
subroutine whole(a, n, rows, planes)
  integer :: n, rows, planes, a(n, rows, planes), line(32)
  m = levels(n)
  ! expect: threaded
  do k = 1, planes
    do j = 1, rows
      line(1:n) = a(:, j, k)
      call transform(line, n, m)
      a(:, j, k) = line(1:n)
    end do
  end do
end subroutine
subroutine transform(x, n, m)
  integer :: x(n), spare(32), width, groups
  common /wide/ spare
  width = 1
  groups = 2**m/2
  do l = 1, m
    do i = 0, groups - 1
      do k = 1, width
        spare(2*i*width + k) = x(i*width + k) + x(i*width + k + n/2)
        spare((2*i + 1)*width + k) = x(i*width + k) - x(i*width + k + n/2)
      end do
    end do
    x = spare(1:n)
    width = 2*width
    groups = groups/2
  end do
end subroutine
! Twelve is no power of two, so the stages leave four elements as the column before left them.
subroutine short(b, n, planes)
  integer :: n, planes, b(n, planes), spare(32), width, groups
  m = levels(n)
  spare = 0
  ! expect: serial
  do k = 1, planes
    width = 1
    groups = 2**m/2
    do l = 1, m
      do i = 0, groups - 1
        do j = 1, 2*width
          spare(2*i*width + j) = b(i*width + 1, k) + j
        end do
      end do
      width = 2*width
      groups = groups/2
    end do
    b(:, k) = b(:, k) + spare(1:n)
    spare(n) = b(1, k)
  end do
end subroutine
! Only a branch that hangs on the data stores the upper half.
subroutine halves(b, n, planes)
  integer :: n, planes, b(n, planes), spare(12)
  spare = 0
  ! expect: serial
  do k = 1, planes
    call fill(spare, n/2, k)
    if (mod(b(1, k), 2) == 0) call fill(spare(n/2 + 1), n/2, k)
    b(:, k) = b(:, k) + spare
  end do
end subroutine
subroutine fill(w, n, k)
  integer :: w(n)
  do i = 1, n
    w(mod(5*i, n) + 1) = i*k
  end do
end subroutine
! An internal procedure reads, through its host's dummy, an element that the column before has stored.
subroutine through_a_host(b, n, planes)
  integer :: n, planes, b(n, planes), spare(13)
  spare = 0
  ! expect: serial
  do k = 1, planes
    call fill(spare, 12, k)
    call second_of(spare(12), b(1, k))
    b(:, k) = b(:, k) + spare(1:12)
    spare(13) = k
  end do
end subroutine
subroutine second_of(pair, found)
  integer :: pair(2), found
  call look()
contains
  subroutine look()
    found = pair(2)
  end subroutine
end subroutine
