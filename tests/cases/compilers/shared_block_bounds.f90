! An automatic array in a BLOCK keeps a loop serial only if its bounds or its length differ between iterations.
program shared_block_bounds
  implicit none
  integer, save :: r(100000)
  integer :: i, j, n
  n = 5 + command_argument_count()
  ! expect: serial
  do i = 1, size(r)
    block
      integer :: z(mod(i, 30) + 1, 2)
      z = 1
      r(i) = sum(z)
    end block
  end do
  print *, sum(r)
  ! expect: parallel
  do i = 1, size(r)
    block
      integer :: z(n)
      z = mod(i, 7)
      r(i) = sum(z)
    end block
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, size(r)
    block
      character(mod(i, 30) + 1) :: s(n)
      s = 'a'
      r(i) = len(s) + len_trim(s(3))
    end block
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, size(r)
    block
      character(:), allocatable :: s(:)
      s = [repeat('a', mod(i, 30))]
      r(i) = len(s)
    end block
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, size(r)
    do concurrent (j = 1:n)
      block
        integer :: z(j)
        z = 1
        if (j == n) r(i) = sum(z)
      end block
    end do
  end do
  print *, sum(r)
  ! expect: serial
  do i = 1, size(r)
    block
      character(mod(i, 30)) :: s
      block
        integer :: z(len(s))
        z = 1
        r(i) = sum(z)
      end block
    end block
  end do
  print *, sum(r)
end program
