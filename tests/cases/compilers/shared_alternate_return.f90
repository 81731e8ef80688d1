! gfortran keeps which alternate return was taken in a hidden variable of the caller, which threads would share.
program shared_alternate_return
  parameter (n = 20000)
  common /kept/ a(n), bias
  integer :: hits(0:2), top
  type table
    integer :: taken(n)
  end type
  type(table) :: t
  bias = 3
  hits = 0
  top = 0
  call pick(0, *5, *5)
5 continue
  ! expect: parallel
  do i = 1, n
    last = i
    t%taken(i) = i
    call pick(i, *10, *20)
    a(i) = bias
    hits(0) = hits(0) + 1
    cycle
10  a(i) = 0
    do j = 1, 3
      a(i) = a(i) + j
    end do
    hits(1) = hits(1) + 1
    cycle
20  a(i) = -1
    if (i > top) top = i
  end do
  print *, sum(a), hits, top, last, t%taken(9)
end program

subroutine pick(k, *, *)
  if (mod(k, 3) == 1) return 1
  if (mod(k, 3) == 2) return 2
end subroutine
