! A cell needs the next row of the plane before, so each plane trails that one. The second call needs the next row of the
! first, so it trails too.
program main
  implicit none
  integer :: v(6,0:30,0:9), w(6,0:30), n, k
  n = 29 - command_argument_count()
  v = 1
  w = 2
  ! expect: threaded
  do k = 1, 9
    call gather(v(:,:,k-1), w, n)
    call sweep(v(1,0,k), w, n)
  end do
  print *, sum(v), sum(w), v(3,20,9)
end program
subroutine gather(below, w, n)
  integer :: n, below(6,0:30), w(6,0:30), j
  do j = 1, n
    w(:,j) = mod(below(:,j+1) + 2*below(:,j-1) + j, 97)
  end do
end subroutine
subroutine sweep(v, w, n)
  integer :: n, v(6,0:30), w(6,0:30), j
  do j = 1, n
    v(:,j) = mod(3*v(:,j-1) + w(:,j+1), 101)
  end do
end subroutine
