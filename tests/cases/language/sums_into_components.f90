module tallies
  implicit none
  type tally
    integer :: count = 0, peak = 0
  end type
  type partial
    integer :: count = 0, forgotten = 7
  end type
  type store
    integer :: total, scratch, work(4)
    integer, allocatable :: bins(:), row(:)
    integer, pointer :: cells(:) => null()
  end type
  interface operator(+)
    module procedure add, add_counts
  end interface
contains
  pure type(tally) function add(a, b)
    type(tally), intent(in) :: a, b
    add = tally(a%count + b%count, peak=max(a%peak, b%peak))
  end function
  pure type(partial) function add_counts(a, b)
    type(partial), intent(in) :: a, b
    add_counts%count = a%count + b%count
  end function
  pure type(tally) function one(k)
    integer, intent(in) :: k
    one = tally(1, mod(7*k, 31))
  end function
  integer function seen(s)
    type(store), intent(in) :: s
    seen = s%total
  end function
  subroutine gather(s, n, v)
    type(store), intent(inout) :: s
    integer, intent(in) :: n
    integer, intent(inout) :: v(n)
    integer :: k, j
    ! expect: parallel
    do k = 1, n
      s%scratch = 2*v(k)
      s%total = s%total + s%scratch
      s%bins(mod(v(k), 4)) = s%bins(mod(v(k), 4)) + 1
    end do
    ! expect: parallel
    do k = 1, n
      s%cells(mod(k, 3) - 1) = s%cells(mod(k, 3) - 1) + v(k)
    end do
    do k = 1, n
      s%cells(0) = s%cells(0) + 1
      s%cells(1) = s%cells(1) + merge(k, 0, associated(s%cells))
    end do
    ! expect: parallel
    do k = 1, n
      do j = 1, 4
        s%work(j) = j*k
      end do
      v(k) = v(k) + s%work(1)*s%work(4)
    end do
    ! expect: serial
    do k = 1, n
      s%total = s%total + 1
      v(k) = seen(s)
    end do
    ! expect: serial
    do k = 1, n
      if (mod(k, 7) == 0) s%scratch = k
    end do
  end subroutine
  subroutine count_into(s, t, which, n)
    type(store), optional :: s
    type(tally) :: t(:)
    integer, intent(in) :: which, n
    integer :: k
    ! expect: parallel
    do k = 1, n
      s%total = s%total + k
      t(which)%count = t(which)%count + 1
    end do
  end subroutine
end module
program sums_into_components
  use tallies
  implicit none
  type(store) :: s, many(6), bare
  type(tally) :: total, t(2)
  type(partial) :: p
  integer :: v(40), k
  v = [(k*k, k = 1, 40)]
  s%total = 0; bare%total = 0
  allocate(s%bins(0:3), s%cells(-1:1), source=0)
  call gather(s, 40, v)
  call gather(bare, 0, v)
  call count_into(s, t, 2, 30)
  call count_into(t=t, which=99, n=0)
  ! expect: parallel
  do k = 1, 40
    total = total + one(k)
  end do
  p%forgotten = 1
  do k = 1, 40
    p = p + partial(k, k)
  end do
  ! expect: parallel
  do k = 1, 6
    allocate(many(k)%row(k))
    many(k)%row = k
  end do
  ! expect: serial
  do k = 2, 6
    deallocate(many(k)%row)
    allocate(many(k)%row(2*size(many(k-1)%row)))
  end do
  print *, v, s%total, s%scratch, s%work, s%bins, s%cells, t, total, p, size(many(6)%row)
end program
