! An associate name is its selector as that was when the construct began, substrings and pointers too.
module m
  integer, target :: store(101) = 1
  type view
    integer, pointer :: p(:)
  end type
contains
  function slot(i)
    integer, pointer :: slot
    integer :: i
    slot => store(i)
  end function
  subroutine advance(v)
    type(view) :: v
    v%p => store(2:)
  end subroutine
end module
program p
  use m
  implicit none
  character(102) :: text
  type(view) :: v, views(100)
  integer :: i, k, a(3, 100)
  text = 'ab'
  associate (ahead => text(2:101), behind => text(1:100))
    ! expect: serial
    do i = 1, 100
      ahead(i:i) = behind(i:i)
    end do
  end associate
  print *, text
  v%p => store(:100)
  associate (old => v%p)
    call advance(v)
    ! expect: serial
    do i = 1, 100
      v%p(i) = mod(old(i) + i, 50)
    end do
  end associate
  do i = 1, 100
    views(i)%p => store(101 - i:)
  end do
  ! expect: serial
  do i = 1, 100
    block
      type(view) :: own
      own = views(i)
      own%p(i) = own%p(i) + i
    end block
  end do
  store(1) = 0
  slot(1) = 1
  k = store(1)
  ! expect: serial
  do i = 2, 100
    store(i) = mod(store(i - k) + i, 50)
  end do
  ! expect: parallel
  do i = 1, 100
    associate (column => a(:, i))
      column(1) = i
      column(2:) = column(1) + 1
    end associate
  end do
  print *, sum(store), sum(a)
end program
