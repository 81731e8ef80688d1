! DO CONCURRENT: indices in any order, a construct name, a BLOCK, masks, and indices whose names are in use.
program concurrent_forms
  implicit none
  integer :: a(6, 7, 5), b(0:8, 7), i, j, k, n
  n = 6 + command_argument_count()
  a = 0; b = 1; j = 77
  ! expect: parallel
  do concurrent (k = 1:5, i = 1:n, j = 1:7)
    a(i,j,k) = i + 10*j + 100*k
  end do
  print *, j, sum(a*a)
  ! expect: parallel
  cells: do concurrent (j = 1:7, i = 1:n)
    if (i == 3) cycle cells
    block
      integer :: t
      t = a(i,j,2)
      b(i,j) = t*t
    end block
  end do cells
  ! expect: parallel
  do concurrent (i = 1:n, j = 1:7, mod(b(i,j), 2) == 0)
    b(i,j) = b(i,j) + 1
  end do
  do i = 1, 2
    a(i,1,1) = 0
  end do
  ! expect: parallel
  do concurrent (i = 1:n)
    b(i,2) = i
  end do
  print *, i, sum(b)
  call number(b, n)
  print *, b(2,3), sum(b)
  ! expect: parallel
  do concurrent (j = 1:7)
    b(0,j) = total(a(:,j,3))
  end do
  print *, b(0,:)
contains
  pure integer function total(c)
    integer, intent(in) :: c(:)
    integer :: at
    total = 0
    do at = 1, size(c)
      total = total + at*c(at)
    end do
  end function
  ! It cannot be threaded here, but its loops can be put in order.
  pure subroutine number(c, m)
    integer, intent(in) :: m
    integer, intent(inout) :: c(0:, :)
    integer :: row, column
    do concurrent (column = 1:size(c, 2), row = 1:m)
      c(row,column) = row + 10*column
    end do
  end subroutine
end program
