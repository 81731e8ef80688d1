! Loops whose index exists only inside a threaded loop.
program construct_index
  implicit none
  integer :: a(8, 1000), r(1000), i, j, last
  r = 0
  ! expect: parallel
  do i = 1, 1000
    block
      integer :: k
      do k = 1, 5
        r(i) = 2*r(i) + k
      end do
    end block
    do last = 1, mod(i, 7)
      r(i) = r(i) + 1
    end do
  end do
  print *, last
  ! expect: parallel
  do i = 1, 1000
    do concurrent (j = 1:8)
      a(j, i) = i + j
    end do
  end do
  print *, sum(r), sum(a)
end program
