! Cursors into records, at scalars, and with new bounds.
program cursors_that_meet
  implicit none
  type blk
    integer, allocatable :: v(:)
    integer :: n
  end type
  type(blk), target :: bs(40)
  type(blk), pointer :: b, prev
  integer, target :: a(0:40), w(3), t, m(4,40)
  integer, pointer :: p(:), q(:), s, f(:,:), held(:)
  integer :: i, j, r(40)
  do j = 1, 40
    allocate(bs(j)%v(3), source=j); bs(j)%n = j
  end do
  ! expect: parallel
  do j = 1, 40
    b => bs(j)
    b%v = b%v*2 + b%n
  end do
  ! expect: serial
  do j = 2, 40
    b => bs(j); prev => bs(j-1)
    b%v(1) = prev%v(1) + 1
  end do
  ! expect: serial
  do j = 2, 40
    b => bs(j)
    b%n = bs(j-1)%n + 2
  end do
  ! expect: serial
  do j = 2, 40
    p => bs(j-1)%v
    bs(j)%v(2) = p(2) + 2
  end do
  ! expect: serial
  do j = 2, 40
    p => bs(j)%v
    p(3) = bs(j-1)%v(3) + 2
  end do
  nullify(b, prev)
  print *, (bs(j)%v, bs(j)%n, j = 1, 40, 13)
  t = 0; a = 1
  ! expect: serial
  do j = 1, 40
    s => t
    s = mod(3*s + j, 101)
  end do
  ! expect: serial
  do j = 1, 40
    s => a(j)
    associate (z => s)
      z = a(j-1) + 1
    end associate
  end do
  print *, t, sum(a)
  ! expect: serial
  do j = 1, 40
    s => t
    t = t + 1
    r(j) = s
  end do
  print *, sum(r*r)
  w = 0
  ! expect: serial
  do j = 1, 40
    w(1) = j
    p => w
    r(j) = p(2)
    w(2) = j
  end do
  print *, sum(r*r)
  do j = 1, 40
    w = j
    p => w
    r(j) = sum(p)
  end do
  print *, sum(r*r), w
  m = 1
  ! expect: serial
  do j = 1, 39
    i = j
    p => m(:,i+1)
    i = j - 1
    p(1) = m(1,j) + i
  end do
  ! expect: serial
  do j = 1, 39
    f(1:2,1:1) => a(j:j+1)
    f(2,1) = f(1,1) + 1
  end do
  print *, sum(m), sum(a)
  allocate(p(40), q(40), source=1)
  do j = 1, 6
    do i = 2, 39
      p(i) = q(i-1) + q(i+1)
    end do
    held => p; p => q; q => held
    if (j == 4) goto 10
    cycle
10  q => p
  end do
  print *, sum(mod(p, 7))
end program
