! Blocks and cells that are passed by their first element, and callees that see them in the same shape or in another.
program blocks_by_first_element
  implicit none
  integer :: m(5,5,13), u(4,9,9), w(5,5), flat(400), r(12), n, i, j
  n = 8 + command_argument_count()
  m = reshape([(mod(i, 7), i = 1, size(m))], shape(m)); u = 1; w = 1; flat = 2
  ! expect: parallel
  do j = 1, 12
    call shear(m(1,1,j))
  end do
  print *, m
  ! expect: serial
  do j = 1, 12
    call shear(m(1,2,j))
    m(:,1,j) = j
  end do
  print *, m
  ! expect: serial
  do j = 1, 12
    call shear(m(2,1,j))
    m(1,1,j) = j
  end do
  print *, m
  ! expect: parallel
  do j = 1, 12
    call shear(flat(25*j))
  end do
  print *, flat
  ! expect: serial
  do j = 1, 12
    call shear(flat(24*j))
  end do
  print *, flat
  ! expect: parallel
  do j = 1, n
    do i = 1, n
      call roll(u(1,i,j), 4, i + j)
    end do
  end do
  print *, u
  ! expect: serial
  do j = 1, n
    do i = 1, n + 1
      call roll(u(1,i,j), 5, i + j)
    end do
  end do
  print *, u
  ! expect: parallel
  do j = 1, 12
    call set_all(w, 25, j)
    call shear(w)
    r(j) = sum(w)
  end do
  print *, r
  ! expect: serial
  do j = 1, 12
    call set_all(w, 24, j)
    call shear(w)
    r(j) = sum(w)
  end do
  print *, r
  ! expect: serial
  do j = 1, 12
    call set_all(w(2,1), 24, j)
    call shear(w)
    r(j) = sum(w)
  end do
  print *, r
end program

subroutine shear(b)
  implicit none
  integer :: b(5,5)
  b(2,1) = b(2,1) + b(1,1); b(2,3) = b(2,3) + b(1,3); b(2,5) = b(2,5) + b(1,5)
  b(3,2) = b(3,2) + b(2,2); b(3,4) = b(3,4) + b(2,4); b(4,1) = b(4,1) + b(3,1)
  b(4,3) = b(4,3) + b(3,3); b(4,5) = b(4,5) + b(3,5); b(5,2) = b(5,2) + b(4,2)
  b(5,4) = b(5,4) + b(4,4); b(1,1) = b(1,1) + b(5,1); b(5,5) = b(1,1) - b(5,5)
end subroutine

subroutine roll(c, n, k)
  implicit none
  integer :: n, k, c(n)
  c(n) = mod(c(1) + 3*c(n) + k, 101)
  c(1) = c(2) + k
end subroutine

subroutine set_all(c, n, k)
  implicit none
  integer :: n, k, c(n)
  c = k
end subroutine
