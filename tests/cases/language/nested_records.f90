module records
  implicit none
  type inner
    integer :: n = 5
    integer, allocatable :: v(:)
    complex :: z(8) = (1,2)
  end type
  type outer
    type(inner) :: a, b
    type(inner), allocatable :: c
    integer :: s = 0, pos = 0, best = 0, cnt = 0
  end type
contains
  subroutine grow(x)
    type(inner) :: x
    x%v = [x%v, 1]
  end subroutine
  subroutine reset(x)
    type(inner), intent(out) :: x
  end subroutine
  subroutine add(x, k)
    integer :: x, k
    x = x + k
  end subroutine
  function make(n) result(r)
    integer :: n, i
    type(outer) :: r
    do i = 1, n
      r%s = i
    end do
  end function
  subroutine both(x, y)
    type(inner) :: x, y
    integer :: i
    do i = 2, 8
      x%v(i) = y%v(i-1) + 1
    end do
  end subroutine
end module
program nested_records
  use records
  implicit none
  type(outer) :: o, q, w(4)
  type(inner) :: blk(3)
  integer :: i, j, r(40)
  r = 0
  o%a%v = [(i, i=1,8)]; o%b = o%a
  do i = 1, 8
    o%a%z(i)%re = o%b%z(9-i)%im + i
  end do
  do i = 2, 8
    o%a%z(i)%re = real(o%a%z(i-1))
  end do
  o%a%n = 0
  call reset(o%a)
  do i = 1, 20
    r(i + o%a%n) = r(i) + 1
  end do
  o%a = o%b
  do i = 1, 6
    r(i) = size(o%a%v)
    call grow(o%a)
  end do
  do i = 1, 30
    call add(o%s, i)
  end do
  do j = 1, 0
    do i = 1, o%c%n
      o%c%v(i) = j
    end do
  end do
  do i = 1, 30
    if (mod(i*7, 11) > o%best) then
      o%best = mod(i*7, 11); o%pos = i
    end if
  end do
  do i = 1, 30
    o%cnt = o%cnt + 1
    r(o%cnt) = r(o%cnt) + i
  end do
  q = make(9)
  call both(o%b, o%b)
  do i = 1, 4
    w(i) = q
    w(i)%s = w(max(i-1,1))%s + 1
  end do
  do i = 1, 3
    blk(i)%v = [(j, j=1,i+2)]
  end do
  do j = 1, 3
    do i = 1, size(blk(j)%v)
      blk(j)%v(i) = blk(j)%v(i)*2
    end do
  end do
  do i = 1, 8
    block
      type(inner) :: loc
      loc%n = loc%n + i
      r(i) = r(i) + loc%n
    end block
  end do
  do i = 1, 8
    block
      type(inner), save :: keep
      keep%n = keep%n + i
      r(i) = r(i) + keep%n
    end block
  end do
  print *, r, o%a%v, o%b%v, o%a%z, o%s, o%best, o%pos, o%cnt, q%s, w%s, blk(3)%v
end program
