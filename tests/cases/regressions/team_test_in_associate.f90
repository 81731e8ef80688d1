! A test of the team within an ASSOCIATE needs its function to be declared EXTERNAL.
subroutine fill(a, n, blocks)
  integer :: blocks
  real(8) :: a(n,n,n,blocks)
  call inner
contains
  subroutine inner
    associate (m => n)
      ! expect: parallel
      do l = 1, blocks
        a(1,1,1,l) = 0
        do k = 1, n
          do j = 1, n
            do i = 1, n
              a(i,j,k,l) = i + j*k + l
            end do
          end do
        end do
      end do
    end associate
  end subroutine
end subroutine
program team_test_in_associate
  real(8) :: a(5,5,5,3)
  call fill(a, 5 + command_argument_count(), 3 + command_argument_count())
  print *, sum(a)
end program
