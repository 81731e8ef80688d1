! A table gives the loop over k its end, which is -huge(0) for an empty one. No test before the nest can see that.
subroutine products(m, n, a, b, c, ends)
  integer :: ends(2)
  real(8) :: a(m, n), b(n, n), c(m, n, 2)
  do l = 1, 2
    do j = 1, n
      do k = 1, min(j, ends(l))
        do i = 1, m
          c(i, j, l) = c(i, j, l) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end do
end
real(8) :: a(200, 60) = 1, b(60, 60) = 2, c(200, 60, 2) = 0
integer :: ends(2)
none = command_argument_count()
ends = [-huge(0), 50]
call products(200 - none, 60 - none, a, b, c, ends)
print *, sum(c)
end
