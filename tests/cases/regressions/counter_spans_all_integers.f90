! Closed forms must not overflow where the counter and the index themselves do not.
subroutine wide_index(a, lo, hi)
  implicit none
  integer :: a(*), lo, hi, i, j
  j = 0
  do i = lo, hi, 1000000
    j = j + 1
    a(j) = i/1000000
  end do
end subroutine
subroutine wide_counter(a, n, j, by)
  implicit none
  integer :: a(*), n, by, i
  integer, intent(inout) :: j
  do i = 1, n
    j = j + by
    a(i) = j/1000000
  end do
end subroutine
subroutine small_nest(a, n, m, j)
  implicit none
  integer(1) :: n, m, i, k
  integer :: a(*)
  integer, intent(inout) :: j
  do i = -n, n
    do k = -m, m
      j = j + 1
      a(j) = i*int(k)
    end do
  end do
end subroutine
subroutine downward(a, n, j, int)
  implicit none
  integer :: a(*), n, i, int
  integer, intent(inout) :: j
  do i = n, 1, -1
    j = j - int
    a(j) = i
  end do
end subroutine
program p
  implicit none
  integer :: a(50000), lo, hi, n, j, by
  integer(1) :: small
  character(60) :: text = '-2000000000 2000000000 4000 1000000 100'
  read (text, *) lo, hi, n, by, small
  a = 0
  call wide_index(a, lo, hi)
  print *, sum(abs(a))
  j = lo
  call wide_counter(a, n, j, by)
  print *, sum(abs(a)), j
  j = 0
  call small_nest(a, small, small, j)
  print *, sum(abs(a)), j
  call downward(a, n, j, small/20 + 0)
  print *, sum(abs(a)), j
end program
