! Pointers that are aimed in each iteration.
program cursors
  implicit none
  type cell
    integer :: count, weights(3)
  end type
  integer, target :: a(5,40), b(5,40), work(5)
  type(cell), target :: cells(40)
  type(cell), pointer :: c
  integer, pointer :: p(:), q(:), r(:)
  integer :: sums(40), i, j
  a = reshape([(i, i = 1, 200)], [5, 40]); b = 1
  ! expect: parallel
  do j = 1, 40
    p => a(:,j)
    if (mod(j, 3) == 0) p => b(:,j)
    do i = 2, 5
      p(i) = p(i) + p(i-1)
    end do
  end do
  ! expect: parallel
  do j = 1, 40
    c => cells(j)
    c%count = j; c%weights = a(1:3,j)
  end do
  ! expect: serial
  do j = 2, 40
    p => a(:,j); q => a(:,j-1)
    p(1) = q(1) + 1
  end do
  ! expect: serial
  do j = 2, 40
    p => b(:,j-1); q => p(2:)
    q(1) = b(2,j) + j
  end do
  ! expect: serial
  do j = 1, 40
    if (mod(j, 10) == 1) r => a(:,j)
    sums(j) = r(2)
  end do
  print *, sums
  work = 0
  ! expect: serial
  do j = 1, 40
    p => work
    call bump(p)
    sums(j) = work(1)
  end do
  print *, sums
  ! expect: serial
  do j = 1, 40
    q => a(:,j)
    sums(j) = q(1)
  end do
  print *, q, sums, a, b, cells
contains
  subroutine bump(v)
    integer :: v(:)
    v = v + 1
  end subroutine
end program
