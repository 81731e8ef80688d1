! Each pair of pointers starts apart, and is brought together by something other than a plain =>.
module levels
  implicit none
  integer, pointer :: g(:), h(:)
contains
  subroutine join
    g => h
  end subroutine
  subroutine bad_swap(a, b)
    integer, pointer :: a(:), b(:)
    a => b; b => a
  end subroutine
  subroutine swap_if(a, b, really)
    integer, pointer :: a(:), b(:), c(:)
    logical :: really
    c => a; a => b
    if (really) b => c
  end subroutine
  subroutine remembered(a)
    integer, pointer :: a(:)
    integer, pointer :: last(:) => null(), held(:)
    held => last; last => a; a => held
  end subroutine
  subroutine through_argument(a)
    integer, pointer :: a(:)
    integer :: i
    allocate(g(30), h(30), source=1)
    a => h
    ! expect: serial
    do i = 2, 30
      g(i) = h(i-1) + 1
    end do
  end subroutine
end module
program aimed_out_of_sight
  use levels
  use iso_c_binding
  implicit none
  integer, pointer :: p(:), q(:), r(:)
  integer, allocatable, target :: a(:), b(:)
  integer :: i, status
  allocate(g(30), h(30), source=1)
  ! expect: parallel
  do i = 2, 30
    g(i) = h(i-1) + 1
  end do
  call join
  ! expect: serial
  do i = 2, 30
    g(i) = h(i-1) + 1
  end do
  print *, g
  call through_argument(g)
  allocate(p(30), q(30), source=1)
  call bad_swap(p, q)
  ! expect: serial
  do i = 2, 30
    p(i) = q(i-1) + 1
  end do
  print *, g, p
  allocate(p(30), q(30), source=1)
  call swap_if(p, q, .false.)
  ! expect: serial
  do i = 2, 30
    p(i) = q(i-1) + 1
  end do
  print *, p
  allocate(p(30), q(30), source=1)
  r => p
  call remembered(r); call remembered(q)
  ! expect: serial
  do i = 2, 30
    p(i) = q(i-1) + 1
  end do
  print *, p
  allocate(p(30), q(30), source=1)
  call c_f_pointer(c_loc(p(1)), q, [30])
  ! expect: serial
  do i = 2, 30
    p(i) = q(i-1) + 1
  end do
  print *, p
  allocate(a(30), source=1, stat=status)
  p => a
  call move_alloc(a, b)
  q => b
  ! expect: serial
  do i = 2, 30
    p(i) = q(i-1) + 1
  end do
  print *, b
end program
