! The blocks differ in size, and their loops stand in the same routine as the loop over them.
subroutine relax(a, sides, m, blocks)
  implicit none
  integer :: m, blocks, sides(blocks), b, i, j, n
  real(8) :: a(m,m,blocks)
  ! level: it has an iteration for each thread
  do b = 1, blocks
    n = sides(b)
    ! level: threaded when
    do j = 1, n
      do i = 1, n
        a(i,j,b) = sqrt(1d0*i + j + b)
      end do
    end do
  end do
end subroutine
program blocks_in_one_unit
  real(8), save :: a(200,200,9) = 0
  call relax(a, [200], 200, 1 + command_argument_count())
  print *, a(5,6,1:2)
  call relax(a, [200, 9, 8, 150, 7, 6, 5, 4, 199], 200, 9 - command_argument_count())
  print *, a(4,3,:)
end program
