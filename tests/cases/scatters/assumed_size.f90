! Scatter-adds into arrays of no declared size. A search finds how much of each the loop updates.
program assumed_size
  implicit none
  integer :: node(4,30), load(0:40), force(3,41), small(5), c, k
  node = reshape([(mod(7*c, 37), c = 1, 120)], [4, 30])
  load = 1
  force = 2
  small = 0
  call assemble(load, force, node, 30)
  call assemble(load(3), force(1,2), node, 0)
  call assemble(load(2), force, node, 12)
  call chained(small, 40)
  print *, load, force, small
end program
subroutine assemble(load, force, node, cells)
  implicit none
  integer :: cells, node(4,cells), load(0:*), force(3,*), c, k, at, w, i
  ! expect: threaded
  do c = 1, cells
    if (mod(c, 5) == 0) cycle
    w = 0
    do i = 1, 40
      w = w + mod(i*c, 11)
    end do
    do k = 1, 4
      at = node(k,c)
      if (at > 0) force(2,at) = force(2,at) - w
      load(at) = load(at) + k*w
    end do
  end do
end subroutine
subroutine chained(count, n)
  implicit none
  integer :: count(*), n, i, at
  at = 1
  ! expect: serial
  do i = 1, n
    count(at) = count(at) + i
    at = 1 + mod(count(at), 5)
  end do
end subroutine
