program negative_extent
  integer :: a(50)
  call fill(0, a)
  call fill(5, a)
  print *, sum(a)
contains
  subroutine fill(n, a)
    integer, intent(in) :: n
    integer, intent(out) :: a(50)
    integer, allocatable :: w(:)
    allocate (w(n-2))
    do j = 1, 50
      a(j) = j
      do i = 1, n - 2
        w(i) = i*j
      end do
      do i = 1, n - 2
        a(j) = a(j) + w(n-1-i)*i
      end do
    end do
  end subroutine
end program
